#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace oriel {

struct FoundFile {
  /// Empty if there is none.
  std::filesystem::path path;
  /// It is not where the model says, or has another letter case.
  bool guessed = false;
  /// If there is none: the folders that were searched, fit for a message.
  std::string sought;
};

/// An image that its name marks as a map of some material.
struct SiblingMap {
  /// The material's slot, such as "normal_texture".
  std::string_view slot;
  /// "r", "g" or "b" for a slot of one number; otherwise empty.
  std::string_view channel;
  std::filesystem::path path;
};

/// Finds the files that go with one model. It lists each folder once, and is for one thread.
class TextureSearch {
 public:
  explicit TextureSearch(const std::filesystem::path& model_file);

  /// The file that the model calls `reference`, which may have backslashes, %20, file://, another
  /// letter case or the author's absolute folder. `beside` is the folder of the file that names it,
  /// if that is not the model itself.
  FoundFile find(std::string_view reference, const std::filesystem::path& beside = {});

  /// The same, but only at `reference` from `folder`, and with no `sought`.
  FoundFile find_in(const std::filesystem::path& folder, std::string_view reference);

  /// The maps that are named like `known`, an image that a material has: "wood_normal.png" beside
  /// "wood_albedo.png" or "wood.png". At most one for each slot.
  std::vector<SiblingMap> maps_like(const std::filesystem::path& known);

  /// The maps near the model whose names are `name` and a suffix: "wood_albedo.png" for "Wood".
  std::vector<SiblingMap> maps_named(std::string_view name);

 private:
  /// A folder's entries by their lower-case names.
  using Listing = std::multimap<std::string, std::filesystem::path>;

  const Listing& listing(const std::filesystem::path& folder);
  std::filesystem::path in_any_case(std::filesystem::path folder,
                                    const std::filesystem::path& relative);
  std::vector<std::filesystem::path> usual_folders();
  std::vector<SiblingMap> maps_in(const std::filesystem::path& folder, const std::string& stem);

  std::filesystem::path folder_;
  std::string stem_;
  std::map<std::filesystem::path, Listing> listings_;
};

/// True for a name such as "wall_normal_dx.png" or "Wall_NormalDX.jpg", whose green points down.
bool is_directx_normal_map(std::string_view file_name);

/// "%20" becomes a space, and so on. A "%" with no two hex digits stays.
std::string uri_unescaped(std::string_view text);

/// Of ASCII letters only.
std::string lower_case(std::string_view text);

}  // namespace oriel
