#include <assimp/material.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <set>

#include "client_cpp/import/assimp_input.hpp"
#include "client_cpp/import/files.hpp"
#include "client_cpp/import/mesh_surface.hpp"
#include "client_cpp/import/mesh_text.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

constexpr std::array<std::string_view, 3> kNouns{"vertex", "texture coordinate", "normal"};

std::string_view plain_text(std::string_view content) {
  if (content.find('\0') != std::string_view::npos)
    throw_malformed("is damaged, or is not UTF-8 text");
  return without_bom(content);
}

/// The `-bm` among a map's options.
double strength_in(std::string_view options) {
  for (std::string_view word; !(word = take_word(options)).empty();) {
    if (lower_case(word) != "-bm") continue;
    const std::optional<double> strength = to_number<double>(take_word(options));
    if (strength && std::isfinite(*strength)) return *strength;
  }
  return 1;
}

/// Writes the file again with only vertices, faces and materials, one plain statement a line.
/// Groups and objects go: the file is one object, and assimp loses materials between them.
class ObjTidier {
 public:
  ObjTidier(TextureSearch& search, bool bare, ImportReport& report)
      : search_(search), bare_(bare), report_(report) {}

  AssimpInput tidy(std::string_view text) {
    input_.from_blender = text.starts_with("# Blender");
    const bool ends_with_line = text.ends_with('\n') || text.ends_with('\r');
    out_.reserve(text.size() + 128);
    out_ +=
        fmt::format("mtllib {}\no model\nusemtl {}\n", kMaterialLibrary, AI_DEFAULT_MATERIAL_NAME);
    std::string joined;
    while (!text.empty()) {
      ++line_;
      const std::string_view line = trim(take_line(text));
      if (line.ends_with('\\') && !line.starts_with('#') && !text.empty()) {
        joined.append(line.substr(0, line.size() - 1)) += ' ';
      } else if (joined.empty()) {
        read_statement(line);
      } else {
        read_statement(joined.append(line));
        joined.clear();
      }
    }
    finish(ends_with_line);
    input_.content = std::move(out_);
    return std::move(input_);
  }

 private:
  [[noreturn]] void fail(std::string_view reason) const {
    throw_malformed(fmt::format("line {}: {}", line_, reason));
  }

  void read_statement(std::string_view rest) {
    const std::string_view keyword = take_word(rest);
    if (keyword == "v") return read_numbers(0, keyword, rest);
    if (keyword == "vt") return read_numbers(1, keyword, rest);
    if (keyword == "vn") return read_numbers(2, keyword, rest);
    if (keyword == "f") return read_face(rest);
    if (keyword == "l" || keyword == "p" || keyword == "curv" || keyword == "surf") ++undrawn_;
    if (bare_) return;
    if (keyword == "mtllib") read_libraries(trim(rest));
    if (keyword == "usemtl") {
      const std::string name(trim(rest));
      if (!name.empty()) used_.insert(name);
      out_ += fmt::format("usemtl {}\n", name.empty() ? AI_DEFAULT_MATERIAL_NAME : name);
    }
  }

  void read_numbers(std::size_t kind, std::string_view keyword, std::string_view rest) {
    std::array<std::string_view, 6> words{};
    std::size_t count = 0;
    for (std::string_view word; !(word = take_word(rest)).empty() && word[0] != '#'; ++count) {
      if (const auto number = to_number<double>(word); !number || !std::isfinite(*number)) {
        // A face with no area gets a normal of "nan", or on Windows "-1.#IND".
        const bool undefined = number || word.find('#') != std::string_view::npos;
        if (kind == 0 || !undefined) fail(in_quotes(word) + " is not a number");
        word = "0";
      }
      if (count < words.size()) words[count] = word;
    }
    if (count < (kind == 1 ? 1 : 3)) fail(fmt::format("a {} lacks numbers", kNouns[kind]));
    const bool colored = kind == 0 && count >= 6 && !bare_;
    // assimp counts colours apart from positions, so all vertices must have one, or none.
    if (kind == 0 && counts_[0] == 0) colored_ = colored;
    if (kind == 0 && colored && !colored_) lost_colors_ = true;
    std::array<std::string, 3> moved;
    if (kind == 0) move_to_origin(words, moved);
    out_ += keyword;
    for (std::size_t i = 0; i < (kind == 1 ? 2 : kind == 0 && colored_ ? 6 : 3); ++i) {
      out_ += ' ';
      // assimp counts no number that starts with a point.
      std::string_view word = i >= 3 && !colored ? "1" : i < count ? words[i] : "0";
      if (word[0] == '.') out_ += '0';
      out_ += word;
    }
    out_ += '\n';
    ++counts_[kind];
  }

  /// Replaces the coordinates that are far away by words in `moved`.
  void move_to_origin(std::span<std::string_view> words, std::array<std::string, 3>& moved) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      double& origin = input_.origin[axis];
      if (counts_[0] > 0 && origin == 0) continue;
      const double value = to_number<double>(words[axis]).value_or(0);
      if (counts_[0] == 0) origin = origin_near(value);
      if (origin != 0) words[axis] = moved[axis] = fmt::format("{:.9g}", value - origin);
    }
  }

  void read_face(std::string_view rest) {
    out_ += 'f';
    std::size_t corners = 0;
    std::size_t first_form = 0;
    for (std::string_view word; !(word = take_word(rest)).empty() && word[0] != '#'; ++corners) {
      std::size_t form = 0;
      std::string_view left = word;
      for (std::size_t kind = 0; kind < 3 && !left.empty(); ++kind) {
        const std::string_view digits = left.substr(0, left.find('/'));
        left.remove_prefix(std::min(digits.size() + 1, left.size()));
        if (kind > 0 && digits.empty()) continue;
        use_index(kind, digits);
        form |= std::size_t{1} << kind;
      }
      if (corners == 0) first_form = form;
      if (form != first_form || !left.empty()) fail("a face's corners are not all of one form");
      (out_ += ' ') += word;
    }
    if (corners < 3) fail("a face has fewer than three corners");
    out_ += '\n';
    triangles_ += corners - 2;
  }

  void use_index(std::size_t kind, std::string_view digits) {
    const std::int64_t given = to_number<std::int32_t>(digits).value_or(0);
    const std::int64_t index = given < 0 ? counts_[kind] + 1 + given : given;
    if (index <= 0) fail(fmt::format("there is no {} {}", kNouns[kind], in_quotes(digits)));
    if (index > highest_[kind].first) highest_[kind] = {index, line_};
  }

  /// One name with spaces in it, or several names.
  void read_libraries(std::string_view names) {
    if (names.empty() || !libraries_.emplace(names).second) return;
    const FoundFile whole = search_.find(names);
    if (!whole.path.empty()) return read_library(whole.path);
    const std::size_t end = lower_case(names).find(".mtl ");
    if (end == std::string::npos)
      return report_missing(report_, "material library", names, whole.sought);
    if (libraries_.size() > 256) fail("there are more than the limit of 256 material libraries");
    read_libraries(names.substr(0, end + 4));
    read_libraries(trim(names.substr(end + 4)));
  }

  void read_library(const std::filesystem::path& path) {
    const Bytes bytes = read_file(path);
    const std::string name = in_quotes(path.filename().string());
    if (as_text(bytes).find('\0') != std::string_view::npos)
      fail(name + " is damaged, or is not UTF-8 text");
    bool moves_maps = false;
    MtlNotes* notes = nullptr;
    for (std::string_view text = without_bom(as_text(bytes)); !text.empty();) {
      const std::string_view line = trim(take_line(text));
      std::string_view rest = line;
      const std::string_view keyword = take_word(rest);
      if (keyword == "newmtl") {
        notes = &input_.notes[std::string(trim(rest))];
        notes->folder = path.parent_path();
      }
      if (notes == nullptr || line.empty() || line[0] == '#') continue;
      const std::string key = lower_case(keyword);
      if (key == "bump" || key == "map_bump") notes->bump_strength = strength_in(rest);
      if (key == "norm" || key == "map_kn") notes->normal_strength = strength_in(rest);
      moves_maps |= rest.find(" -s ") != std::string_view::npos ||
                    rest.find(" -o ") != std::string_view::npos;
      input_.materials += line;
      // One number stands for a grey, which assimp would make red.
      if (std::string_view more = rest;
          keyword.starts_with('K') && !take_word(more).empty() && more.empty()) {
        input_.materials.append(rest).append(rest);
      }
      input_.materials += '\n';
    }
    if (moves_maps)
      report_.warnings.push_back(name + " scales or moves textures, which is ignored");
  }

  void finish(bool ends_with_line) {
    for (std::size_t kind = 0; kind < 3; ++kind) {
      if (highest_[kind].first <= counts_[kind]) continue;
      line_ = highest_[kind].second;
      fail(fmt::format("a face uses {} {}, but there are {}", kNouns[kind], highest_[kind].first,
                       counts_[kind]));
    }
    if (triangles_ == 0) throw_malformed("has no faces; is it cut short?");
    check_limit(triangles_, kMaxMeshFaces, "triangles", "");
    // The format has no count and no closing word, so these signs are all that there is.
    if (!ends_with_line && highest_[0].first < counts_[0] && undrawn_ == 0) {
      fail("it seems cut short: this line has no end, and no face uses the last vertices");
    }
    if (undrawn_ > 0) {
      report_.warnings.push_back(fmt::format("{} lines, points or curves are not drawn", undrawn_));
    }
    if (lost_colors_)
      report_.warnings.emplace_back("vertex colours are not used, as the first vertex has none");
    for (const std::string& name : used_) {
      if (input_.notes.contains(name)) continue;
      input_.undefined.insert(name);
      if (report_.missing.empty() && !is_placeholder(name)) {
        report_.warnings.push_back(fmt::format("material {} is not defined", in_quotes(name)));
      }
    }
  }

  TextureSearch& search_;
  bool bare_;
  ImportReport& report_;
  AssimpInput input_;
  std::string out_;
  std::size_t line_ = 0;
  /// By `kNouns`: how many there are, and the highest that a face uses, with its line.
  std::array<std::int64_t, 3> counts_{};
  std::array<std::pair<std::int64_t, std::size_t>, 3> highest_{};
  std::size_t triangles_ = 0;
  std::size_t undrawn_ = 0;
  bool colored_ = false;
  bool lost_colors_ = false;
  std::set<std::string> libraries_;
  std::set<std::string> used_;
};

}  // namespace

AssimpInput prepare_obj(std::string_view content, TextureSearch& search, bool bare,
                        MeshFile& file) {
  return ObjTidier(search, bare, file.model.report).tidy(plain_text(content));
}

}  // namespace oriel
