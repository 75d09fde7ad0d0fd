// Usage: generate SCHEMAS OUT
// Reads settings.bfbs, material.bfbs, light.bfbs and style.bfbs from the folder SCHEMAS, and writes
// plain structs, their descriptor tables, Python types and the reference page into the folder OUT.

#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "tools/generate/model.hpp"

namespace {

std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// An untouched file rebuilds nothing that includes it.
void write_if_changed(const std::string& path, const std::string& text) {
  if (read_file(path) == text) return;
  if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) {
    throw std::runtime_error("cannot write " + path);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace oriel::generate;
  if (argc != 3) throw std::runtime_error("usage: generate SCHEMAS OUT");
  const auto root = [&](const std::string& stem, const std::string& type) {
    const std::string bfbs = read_file(argv[1] + ("/" + stem + ".bfbs"));
    if (bfbs.empty()) throw std::runtime_error("cannot read " + stem + ".bfbs");
    RootModel result = read_root(bfbs, type);
    result.stem = stem;
    return result;
  };
  const Model model{root("settings", "Settings"), root("material", "Material"),
                    root("light", "Light"), root("style", "Style")};
  const std::string out = argv[2];
  for (const RootModel& each : model) {
    write_if_changed(out + "/" + each.stem + ".hpp", cpp_header(each));
  }
  write_if_changed(out + "/fields.cpp", cpp_source(model));
  write_if_changed(out + "/settings.glsl", glsl_struct(model.front()));
  write_if_changed(out + "/_fields.pyi", python_stub(model));
  write_if_changed(out + "/settings.md", reference_page(model));
} catch (const std::exception& error) {
  std::cerr << "generate: " << error.what() << '\n';
  return 1;
}
