#include "client_cpp/import/texture_search.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "protocol/text.hpp"

namespace oriel {
namespace {

namespace fs = std::filesystem;

struct Suffix {
  /// Between spaces, and without separators: "basecolor" also stands for "Base_Color".
  std::string_view names;
  std::string_view slot;
  std::string_view channel;
};

// The first row that matches fills a slot. Single letters are left out, since "arm_r.png" is
// more often the right arm than a roughness map, and so are words such as "arm" and "metal".
constexpr std::array<Suffix, 11> kSuffixes{{
    {"basecolor basecolour albedo diffuse diff color colour col", "base_color_texture", ""},
    {"normalgl normalopengl norgl normal normals normalmap nor nrm", "normal_texture", ""},
    {"normaldx normaldirectx nordx", "normal_texture", ""},
    {"roughness rough", "roughness_texture", "r"},
    {"metallic metalness", "metallic_texture", "r"},
    {"ao ambientocclusion occlusion", "occlusion_texture", "r"},
    {"metallicroughness orm occlusionroughnessmetallic", "roughness_texture", "g"},
    {"metallicroughness orm occlusionroughnessmetallic", "metallic_texture", "b"},
    {"orm occlusionroughnessmetallic", "occlusion_texture", "r"},
    {"emissive emission", "emissive_texture", ""},
    {"opacity", "opacity_texture", "r"},
}};

bool is_one_of(std::string_view word, std::string_view words) {
  return (' ' + std::string(words) + ' ').find(' ' + std::string(word) + ' ') != std::string::npos;
}

/// In lower case, split at separators, and without a size such as "2k" at the end.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (const char letter : lower_case(name)) {
    if (std::string_view("_-. ").find(letter) == std::string_view::npos) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.size() > 1 && is_one_of(words.back(), "1k 2k 4k 8k 16k")) words.pop_back();
  return words;
}

struct MapName {
  std::string stem;
  /// Empty if the name has none of `kSuffixes`.
  std::string suffix;
};

std::string joined(std::span<const std::string> words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : separator).append(word);
  return text;
}

MapName split_name(const fs::path& file) {
  const std::vector<std::string> held = words_of(file.stem().string());
  const std::span words(held);
  for (std::size_t count = std::min<std::size_t>(words.size(), 3); count > 0; --count) {
    const std::string suffix = joined(words.last(count), "");
    const auto has_suffix = [&](const Suffix& row) { return is_one_of(suffix, row.names); };
    if (std::ranges::any_of(kSuffixes, has_suffix)) {
      return {joined(words.first(words.size() - count), "_"), suffix};
    }
  }
  return {joined(words, "_"), ""};
}

std::array<std::string, 2> spellings_of(std::string_view reference) {
  std::array<std::string, 2> spellings{std::string(reference), uri_unescaped(reference)};
  for (std::string& spelling : spellings) std::ranges::replace(spelling, '\\', '/');
  return spellings;
}

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

}  // namespace

TextureSearch::TextureSearch(const fs::path& model_file)
    : folder_(fs::absolute(model_file).parent_path()), stem_(model_file.stem().string()) {}

const TextureSearch::Listing& TextureSearch::listing(const fs::path& folder) {
  const auto [entry, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    // Sorted, so that the choice between names that differ only in case repeats.
    std::vector<fs::path> paths;
    std::error_code failed;
    for (fs::directory_iterator at(folder, failed), end; !failed && at != end;
         at.increment(failed)) {
      paths.push_back(at->path());
    }
    std::ranges::sort(paths);
    for (const fs::path& path : paths) {
      entry->second.emplace(lower_case(path.filename().string()), path);
    }
  }
  return entry->second;
}

fs::path TextureSearch::in_any_case(fs::path folder, const fs::path& relative) {
  for (const fs::path& part : relative) {
    std::error_code unreadable;
    if (fs::exists(folder / part, unreadable)) {
      folder /= part;
      continue;
    }
    const Listing& entries = listing(folder);
    const auto [first, last] = entries.equal_range(lower_case(part.string()));
    if (first == last) return {};
    folder = first->second;
  }
  return folder;
}

std::vector<fs::path> TextureSearch::usual_folders() {
  std::vector<fs::path> folders{folder_};
  // FBX exporters fill NAME.fbm, and Gazebo models keep ../materials/textures.
  for (const std::string& name :
       {stem_ + ".fbm", std::string("textures"), std::string("texture"), std::string("tex"),
        std::string("images"), std::string("maps"), std::string("../textures"),
        std::string("../materials/textures")}) {
    if (fs::path folder = in_any_case(folder_, name); !folder.empty()) folders.push_back(folder);
  }
  return folders;
}

FoundFile TextureSearch::find_in(const fs::path& folder, std::string_view reference) {
  for (const std::string& spelling : spellings_of(reference)) {
    if (is_file(folder / spelling)) return {folder / spelling};
    if (fs::path path = in_any_case(folder, spelling); is_file(path)) return {path, true};
  }
  return {};
}

FoundFile TextureSearch::find(std::string_view reference, const fs::path& beside) {
  if (reference.starts_with("file://")) reference.remove_prefix(7);
  const bool elsewhere = !beside.empty() && beside != folder_;
  if (elsewhere) {
    if (FoundFile found = find_in(beside, reference); !found.path.empty()) return found;
  }
  if (FoundFile found = find_in(folder_, reference); !found.path.empty()) return found;

  // Ever shorter ends of the path, so that "C:/me/wood/a.png" prefers "wood/a.png" to "a.png".
  constexpr std::ptrdiff_t kMostParts = 16;
  std::vector<fs::path> folders = usual_folders();
  if (elsewhere) folders.insert(folders.begin(), beside);
  for (const std::string& spelling : spellings_of(reference)) {
    const fs::path relative = fs::path(spelling).relative_path();
    const std::vector<fs::path> parts(relative.begin(), relative.end());
    for (auto first = parts.end() - std::min(std::ssize(parts), kMostParts); first != parts.end();
         ++first) {
      fs::path tail;
      for (auto part = first; part != parts.end(); ++part) tail /= *part;
      for (const fs::path& folder : folders) {
        if (fs::path path = in_any_case(folder, tail); is_file(path)) return {path, true};
      }
    }
  }
  FoundFile none;
  for (const fs::path& folder : folders) {
    if (!none.sought.empty()) none.sought += ", ";
    none.sought += printable(folder.lexically_normal().string(), 4096);
  }
  return none;
}

std::vector<SiblingMap> TextureSearch::maps_in(const fs::path& folder, const std::string& stem) {
  std::vector<std::pair<std::string, fs::path>> candidates;
  // The listing is sorted, and the names of a stem share its first word.
  const std::string start = stem.substr(0, stem.find('_'));
  const Listing& entries = listing(folder);
  for (auto at = entries.lower_bound(start); at != entries.end() && at->first.starts_with(start);
       ++at) {
    if (!is_one_of(fs::path(at->first).extension().string(), ".png .jpg .jpeg .tga .bmp")) continue;
    MapName name = split_name(at->second);
    if (name.stem == stem && !name.suffix.empty()) candidates.emplace_back(name.suffix, at->second);
  }
  std::vector<SiblingMap> maps;
  for (const Suffix& row : kSuffixes) {
    for (const auto& [suffix, path] : candidates) {
      if (is_one_of(suffix, row.names) &&
          std::ranges::count(maps, row.slot, &SiblingMap::slot) == 0) {
        maps.push_back({row.slot, row.channel, path});
      }
    }
  }
  return maps;
}

std::vector<SiblingMap> TextureSearch::maps_like(const fs::path& known) {
  return maps_in(fs::absolute(known).parent_path(), split_name(known).stem);
}

std::vector<SiblingMap> TextureSearch::maps_named(std::string_view name) {
  const std::string stem = joined(words_of(name), "_");
  if (stem.empty()) return {};
  for (const fs::path& folder : usual_folders()) {
    if (std::vector<SiblingMap> maps = maps_in(folder, stem); !maps.empty()) return maps;
  }
  return {};
}

bool is_directx_normal_map(std::string_view file_name) {
  file_name.remove_prefix(file_name.find_last_of("/\\") + 1);
  return std::ranges::any_of(words_of(file_name), [](const std::string& word) {
    return is_one_of(word, "dx directx normaldx normaldirectx nordx nrmdx");
  });
}

std::string uri_unescaped(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte != 0) {
      decoded += static_cast<char>(byte);
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

}  // namespace oriel
