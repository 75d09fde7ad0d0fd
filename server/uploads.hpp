#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "server/scene_directory.hpp"

namespace oriel::server {

/// The meshes and textures that one client has sent or asked after. They are held until the step or
/// the picture that names them has come. For the network thread only.
class Uploads {
 public:
  explicit Uploads(HostedScene& hosted) : hosted_(hosted) {}

  /// Holds those that the scene has, and gives the rest.
  MissingResources hold(const std::vector<Hash>& hashes);
  /// Throws if the scene's quota has no room for it.
  void add(const Resource& resource);

  /// Lets go of all.
  void release();
  /// The same, and gives those that the step names.
  std::vector<Resource> take(const Step& step);
  /// Lets go of the textures in a picture's settings, which hold them from now on.
  void hand_over(const Patch& settings);

  /// Why an upload that wanted no answer did not fit.
  void note_refusal(const Error& cause) { refusal_ = cause; }
  /// For a request that misses a resource: if one was refused, lets go of all and throws the cause.
  void throw_refusal();

 private:
  /// Only what was uploaded has a charge.
  struct Held {
    Resource resource;
    Budget::Charge charge;
  };

  HostedScene& hosted_;
  std::map<Hash, Held> held_;
  std::uint64_t uploaded_bytes_ = 0;
  std::optional<Error> refusal_;
};

}  // namespace oriel::server
