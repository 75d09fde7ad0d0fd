#include "client_cpp/import/packages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <pugixml.hpp>

#include "client_cpp/import/mesh_text.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

namespace fs = std::filesystem;

/// A search path may name a whole home folder.
constexpr std::size_t kMaxCrawledFolders = 20000;

std::vector<fs::path> search_path(const char* variable) {
  const char* value = std::getenv(variable);
  std::vector<fs::path> folders;
  for (std::string_view rest = value == nullptr ? "" : value; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(':'));
    if (!entry.empty())
      folders.push_back((fs::absolute(entry) / "").lexically_normal().parent_path());
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
  }
  return folders;
}

/// The name in the folder's package.xml; empty if it has none.
std::string declared_name(const fs::path& folder) {
  std::error_code unreadable;
  pugi::xml_document manifest;
  if (fs::is_regular_file(folder / "package.xml", unreadable))
    manifest.load_file((folder / "package.xml").c_str());
  return std::string(trim(manifest.child("package").child_value("name")));
}

/// As ROS does: breadth first, and not into packages or hidden folders.
fs::path crawl(const fs::path& root, const std::string& package) {
  std::deque<fs::path> waiting{root};
  for (std::size_t seen = 0; !waiting.empty() && seen < kMaxCrawledFolders; ++seen) {
    fs::path folder = std::move(waiting.front());
    waiting.pop_front();
    const std::string name = declared_name(folder);
    if ((name.empty() ? folder.filename().string() : name) == package) return folder;
    if (!name.empty()) continue;
    std::error_code failed;
    const auto known = std::ssize(waiting);
    for (fs::directory_iterator at(folder, failed), end; !failed && at != end;
         at.increment(failed)) {
      std::error_code dangling;
      if (at->is_directory(dangling) && !at->path().filename().string().starts_with('.'))
        waiting.push_back(at->path());
    }
    std::sort(waiting.begin() + known, waiting.end());
  }
  return {};
}

std::string shown(const fs::path& folder) { return printable(folder.string(), 4096); }

}  // namespace

PackageSearch::PackageSearch(const fs::path& urdf, std::map<std::string, fs::path> given)
    : near_(urdf), given_(std::move(given)) {
  // A link to a URDF, as `colcon build --symlink-install` makes, has two sets of parents.
  std::error_code unreadable;
  for (fs::path path : {fs::absolute(urdf).lexically_normal(), fs::canonical(urdf, unreadable)}) {
    while (path.has_relative_path()) {
      path = path.parent_path();
      if (std::ranges::find(parents_, path) == parents_.end()) parents_.push_back(path);
    }
  }
}

const std::vector<fs::path>& PackageSearch::folders_of(const std::string& package) {
  const auto [entry, is_new] = folders_.try_emplace(package);
  std::vector<fs::path>& folders = entry->second;
  if (!is_new) return folders;
  if (given_.contains(package)) return folders = {given_.at(package)};
  for (const fs::path& parent : parents_) {
    if (parent.filename() == package || declared_name(parent) == package) folders.push_back(parent);
    folders.push_back(parent / package);
  }
  for (const fs::path& root : search_path("ROS_PACKAGE_PATH")) {
    folders.push_back(root / package);
    if (fs::path found = crawl(root, package); !found.empty()) folders.push_back(found);
  }
  for (const fs::path& prefix : search_path("AMENT_PREFIX_PATH"))
    folders.push_back(prefix / "share" / package);
  return folders;
}

FoundFile PackageSearch::find_in_package(const std::string& package, std::string_view path) {
  for (const fs::path& folder : folders_of(package)) {
    if (FoundFile found = near_.find_in(folder, path); !found.path.empty()) return found;
  }
  if (given_.contains(package)) return {.sought = shown(given_.at(package))};
  // A download's folder is rarely called what its package is.
  for (const fs::path& parent : parents_) {
    if (const FoundFile found = near_.find_in(parent, path); !found.path.empty())
      return {found.path, true};
  }
  return {.sought = fmt::format(
              "{} and the folders above it, ROS_PACKAGE_PATH and AMENT_PREFIX_PATH; give the "
              "package's folder with --package {}=DIR, or packages= in Python",
              shown(parents_[0]), printable(package))};
}

FoundFile PackageSearch::find(std::string_view reference) {
  for (const std::string_view scheme : {"package://", "model://"}) {
    if (!reference.starts_with(scheme)) continue;
    const std::string_view rest = reference.substr(scheme.size());
    const std::size_t end = std::min(rest.find_first_of("/\\"), rest.size());
    const std::size_t path = std::min(rest.find_first_not_of("/\\", end), rest.size());
    return find_in_package(uri_unescaped(rest.substr(0, end)), rest.substr(path));
  }
  if (reference.starts_with("file://")) reference.remove_prefix(7);
  // Some simulators count from the package's folder instead of the URDF's.
  for (const fs::path& parent : parents_) {
    if (const FoundFile found = near_.find_in(parent, reference); !found.path.empty()) {
      return {found.path, found.guessed || parent != parents_[0]};
    }
  }
  // The author's own absolute path, perhaps: its end may be here too.
  for (std::string_view tail = reference; tail.find_first_of("/\\") != std::string_view::npos;) {
    tail.remove_prefix(tail.find_first_of("/\\") + 1);
    if (tail.starts_with('/') || tail.starts_with('\\') || tail.size() > 4096) continue;
    const FoundFile found = near_.find_in(parents_[0].parent_path(), tail);
    if (!found.path.empty() && tail.find_first_of("/\\") != std::string_view::npos)
      return {found.path, true};
  }
  return near_.find(reference);
}

}  // namespace oriel
