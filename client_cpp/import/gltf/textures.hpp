#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "client_cpp/import/gltf/views.hpp"
#include "client_cpp/import/mesh_maps.hpp"

namespace oriel::gltf {

/// The images that materials use, which are gathered first and then decoded together.
class Textures {
 public:
  Textures(const Document& document, const Views& views, TextureSearch& search, Model& model)
      : document_(document), views_(views), search_(search), model_(model) {}

  /// Which of the gathered images a texture shows; none, with a warning, if it is missing.
  std::optional<std::size_t> image_of(std::size_t texture);
  /// Of the image's file; empty for an embedded one.
  std::string file_name(std::size_t image) const;

  struct Use {
    std::size_t material = 0;  ///< in the model
    std::string slot;
    std::size_t image = 0;
    /// The slot wants, as its green, 1 - this * alpha.
    std::optional<double> glossiness;
  };
  void use(Use use) { uses_.push_back(std::move(use)); }

  /// The files that are named like the image's, and that the document does not name.
  std::vector<SiblingMap> siblings_of(std::size_t image);
  void guess(PendingMap map) { guesses_.push_back(std::move(map)); }

  /// Gives each use and each guess its image.
  void decode(const ImportProgress& progress);

 private:
  std::optional<std::size_t> gather(std::size_t image);

  const Document& document_;
  const Views& views_;
  TextureSearch& search_;
  Model& model_;
  std::map<std::size_t, std::optional<std::size_t>> gathered_;
  std::vector<ImageSource> sources_;
  std::vector<Use> uses_;
  std::vector<PendingMap> guesses_;
  /// The file names of all the document's images, in lower case; filled at their first use.
  std::set<std::string> named_;
};

}  // namespace oriel::gltf
