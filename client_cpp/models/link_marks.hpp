#pragma once

#include "client_cpp/models/asset.hpp"

namespace oriel::inline client {

/// A robot with axes at each link's frame and a ball at its centre of mass, as the simulators'
/// adapters draw them. `unit` is the metres in one unit of a link's frame.
Asset asset_with_link_marks(Model robot, double unit);

}  // namespace oriel::inline client
