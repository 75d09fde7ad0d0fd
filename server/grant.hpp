#pragma once

#include <string>

#include "protocol/messages.hpp"

namespace oriel::server {

/// What a token entitles its holder to.
struct Grant {
  Role role = Role::view;
  /// The only scene that it may know of; empty for all.
  std::string scene;
  /// The token that only looks at the same scenes.
  std::string view_token;

  /// Throws `forbidden` unless it reaches that scene, whether or not there is one.
  void require(const std::string& name) const;
  /// The scene of a request that names none.
  std::string default_scene() const;
};

}  // namespace oriel::server
