// Colour tables and Radiance pictures.

#include <algorithm>

#include "client_cpp/color/cube_file.hpp"
#include "client_cpp/import/environment_file.hpp"
#include "tests/fuzz/target.hpp"

namespace oriel::fuzz {
namespace {

std::string lut_seed(const RandomEdits& random) {
  // Any other table is resampled to 65 a side, which takes as long as a thousand of these.
  const bool plain = !random.one_in(16);
  const int curves = plain ? 0 : 2 * random.below(2);
  const int side = curves != 0 && random.one_in(2) ? 0 : 2 + random.below(2);
  std::string text = "«|\xEF\xBB\xBF»«|# A comment\n»«|TITLE \"Warm\"\n»";
  if (curves != 0) text += "LUT_1D_SIZE 2\n«|LUT_1D_INPUT_RANGE -1 2\n»";
  if (side != 0) text += "LUT_3D_SIZE " + std::to_string(side) + "«\n|\r\n|\r»";
  text += plain ? "«|DOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n|LUT_3D_INPUT_RANGE 0 1\n»"
                : "DOMAIN_MAX 1 2 4\n";
  for (int i = 0; i < curves + side * side * side; ++i) text += "«0|+1|.5» «0|1e-1»\t«1|-2|7»\n";
  return expand(random, text);
}

bool run_lut(std::string_view input) {
  TexturePtr table;
  if (!accepts([&] { table = read_cube(put_file("input.cube", input)); })) return false;
  checked(settings_fields().at("color_grade.lut"), table);
  expect(std::ranges::all_of(table->radiance, [](float one) { return one >= 0 && one <= 1; }));
  return true;
}

std::string hdr_seed(const RandomEdits& random) {
  using namespace std::string_literals;
  const std::string flat = "«\x80\x40\x20\x81|\x01\x01\x01\0»"s;
  std::string text = "#?RADIANCE\n«|FORMAT=32-bit_rle_rgbe\r\n»\n«-|+»Y 2 +X ";
  if (random.one_in(2)) return expand(random, text + "1\n" + flat + flat);
  text += "8\n";
  for (int row = 0; row < 2; ++row) {
    text += "\2\2\0\10"s;
    for (int channel = 0; channel < 4; ++channel) text += "«\x88\x80|\3abc\x85\x7F»";
  }
  return expand(random, text);
}

bool run_hdr(std::string_view input) {
  // Any other start would lead to an image library.
  if (!input.starts_with("#?")) return false;
  return accepts([&] { read_environment(put_file("input.hdr", input)); });
}

}  // namespace

Target lut_target() {
  return {"lut",
          "\n",
          lut_seed,
          run_lut,
          {"LUT_1D_SIZE ", "DOMAIN_MIN ", "nan", "9e29", "-9e29", "1e-45", "256", "65536"}};
}

Target hdr_target() { return {"hdr", "\n", hdr_seed, run_hdr, {"16384", "-1", "\2\2"}}; }

}  // namespace oriel::fuzz
