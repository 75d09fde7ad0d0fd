#include <assimp/material.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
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

/// Reads vertices and faces, and gathers the materials for assimp. The file is one object, whatever
/// its groups and objects.
class ObjReader {
 public:
  ObjReader(std::string_view text, TextureSearch& search, const MeshFileOptions& options,
            ImportReport& report)
      : text_(text),
        lines_(text, options.progress),
        search_(search),
        bare_(options.bare),
        report_(report) {}

  AssimpInput read() {
    input_.from_blender = text_.starts_with("# Blender");
    std::string joined;
    while (!lines_.at_end()) {
      const std::string_view line = trim(lines_.take());
      if (line.ends_with('\\') && !line.starts_with('#') && !lines_.at_end()) {
        joined.append(line.substr(0, line.size() - 1)) += ' ';
      } else if (joined.empty()) {
        read_statement(line);
      } else {
        read_statement(joined.append(line));
        joined.clear();
      }
    }
    finish(text_.ends_with('\n') || text_.ends_with('\r'));
    input_.content = fmt::format("mtllib {}\nv 0 0 0\nf 1 1 1\n", kMaterialLibrary);
    input_.faces = std::move(faces_);
    return std::move(input_);
  }

 private:
  [[noreturn]] void fail(const std::string& reason) const { lines_.fail(reason); }

  /// By `kNouns`.
  std::int64_t count_of(std::size_t kind) const { return std::ssize(faces_.rows[kind]); }

  void read_statement(std::string_view rest) {
    const std::string_view keyword = take_word(rest);
    if (keyword == "v") return read_numbers(0, rest);
    if (keyword == "vt") return read_numbers(1, rest);
    if (keyword == "vn") return read_numbers(2, rest);
    if (keyword == "f") return read_face(rest);
    if (keyword == "l" || keyword == "p" || keyword == "curv" || keyword == "surf") ++undrawn_;
    if (bare_) return;
    if (keyword == "mtllib") read_libraries(trim(rest));
    if (keyword == "usemtl") {
      const std::string name(trim(rest));
      if (!name.empty()) used_.insert(name);
      material_ = name.empty() ? AI_DEFAULT_MATERIAL_NAME : name;
      group_ = nullptr;
    }
  }

  void read_numbers(std::size_t kind, std::string_view rest) {
    std::array<double, 6> numbers{};
    std::size_t count = 0;
    for (std::string_view word; !(word = take_word(rest)).empty() && word[0] != '#'; ++count) {
      const std::optional<double> number = to_number<double>(word);
      if (number && std::isfinite(*number)) {
        if (count < numbers.size()) numbers[count] = *number;
        continue;
      }
      // A face with no area gets a normal of "nan", or on Windows "-1.#IND".
      const bool undefined = number || word.find('#') != std::string_view::npos;
      if (kind == 0 || !undefined) fail(in_quotes(word) + " is not a number");
    }
    if (count < (kind == 1 ? 1 : 3)) fail(fmt::format("a {} lacks numbers", kNouns[kind]));
    const auto three_from = [&](std::size_t first) {
      const auto at = [&](std::size_t i) { return static_cast<float>(numbers[first + i]); };
      return std::array{at(0), at(1), at(2)};
    };
    if (kind == 0) {
      const bool is_first = count_of(0) == 0;
      const bool colored = count >= 6 && !bare_;
      if (is_first ? colored : !faces_.colors.empty()) {
        faces_.colors.push_back(colored ? three_from(3) : std::array{1.0F, 1.0F, 1.0F});
      }
      lost_colors_ |= colored && faces_.colors.empty();
      for (std::size_t axis = 0; axis < 3; ++axis) {
        if (is_first) input_.origin[axis] = origin_near(numbers[axis]);
        numbers[axis] -= input_.origin[axis];
      }
    }
    faces_.rows[kind].push_back(three_from(0));
  }

  void read_face(std::string_view rest) {
    ObjFaces::Group& faces = group();
    std::uint32_t corners = 0;
    unsigned first_form = 0;
    for (std::string_view word; !(word = take_word(rest)).empty() && word[0] != '#'; ++corners) {
      ObjFaces::Corner corner{};
      unsigned form = 0;
      for (std::size_t kind = 0; kind < 3 && !word.empty(); ++kind) {
        const std::string_view digits(word.begin(), std::ranges::find(word, '/'));
        word.remove_prefix(std::min(digits.size() + 1, word.size()));
        if (kind > 0 && digits.empty()) continue;
        corner[kind] = row_of(kind, digits);
        form |= 1U << kind;
      }
      if (corners == 0) first_form = form;
      if (form != first_form || !word.empty()) fail("a face's corners are not all of one form");
      faces.corners.push_back(corner);
    }
    if (corners < 3) fail("a face has fewer than three corners");
    faces.sizes.push_back(corners);
    faces.form |= first_form;
    triangles_ += corners - 2;
  }

  ObjFaces::Group& group() {
    if (group_ != nullptr) return *group_;
    const auto [entry, is_new] = groups_.try_emplace(material_, groups_.size());
    if (is_new) faces_.groups.push_back({.material = material_});
    return *(group_ = &faces_.groups[entry->second]);
  }

  /// It may come later in the file.
  std::uint32_t row_of(std::size_t kind, std::string_view digits) {
    const std::int64_t given = to_number<std::int32_t>(digits).value_or(0);
    const std::int64_t index = given < 0 ? count_of(kind) + 1 + given : given;
    if (index <= 0) fail(fmt::format("there is no {} {}", kNouns[kind], in_quotes(digits)));
    if (index > highest_[kind].first) highest_[kind] = {index, lines_.number()};
    return static_cast<std::uint32_t>(index);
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
        check_limit(trim(rest).size(), MAXLEN - 1, "bytes in a material's name", "");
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
      const auto [index, line] = highest_[kind];
      if (index <= count_of(kind)) continue;
      TextLines::fail_at(line, fmt::format("a face uses {} {}, but there are {}", kNouns[kind],
                                           index, count_of(kind)));
    }
    if (triangles_ == 0) throw_malformed("has no faces; is it cut short?");
    check_limit(triangles_, kMaxMeshFaces, "triangles", "");
    // The format has no count and no closing word, so these signs are all that there is.
    if (!ends_with_line && highest_[0].first < count_of(0) && undrawn_ == 0) {
      fail("it seems cut short: this line has no end, and no face uses the last vertices");
    }
    if (undrawn_ > 0) {
      report_.warnings.push_back(fmt::format("{} lines, points or curves are not drawn", undrawn_));
    }
    if (lost_colors_)
      report_.warnings.emplace_back("vertex colours are not used, as the first vertex has none");
    for (const std::string& name : used_) {
      if (!input_.notes.contains(name) && report_.missing.empty() && !is_placeholder(name)) {
        report_.warnings.push_back(fmt::format("material {} is not defined", in_quotes(name)));
      }
    }
  }

  std::string_view text_;
  TextLines lines_;
  TextureSearch& search_;
  bool bare_;
  ImportReport& report_;
  AssimpInput input_;
  ObjFaces faces_;
  std::string material_ = AI_DEFAULT_MATERIAL_NAME;
  /// The place of each in `faces_`, by material; and that of `material_`, or null.
  std::map<std::string, std::size_t> groups_;
  ObjFaces::Group* group_ = nullptr;
  /// By `kNouns`: the highest that a face uses, with its line.
  std::array<std::pair<std::int64_t, std::size_t>, 3> highest_{};
  std::size_t triangles_ = 0;
  std::size_t undrawn_ = 0;
  bool lost_colors_ = false;
  std::set<std::string> libraries_;
  std::set<std::string> used_;
};

}  // namespace

AssimpInput prepare_obj(std::string_view content, TextureSearch& search,
                        const MeshFileOptions& options, MeshFile& file) {
  return ObjReader(plain_text(content), search, options, file.model.report).read();
}

}  // namespace oriel
