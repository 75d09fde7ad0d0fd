#pragma once

#include <string>

#include "protocol/snapshot.hpp"

namespace oriel::test {

/// All that a picture depends on, by name, so that slots do not matter.
std::string describe(const SceneVersion& version);
/// The same without the step's number and time.
std::string describe_content(const SceneVersion& version);
/// The same of both versions, with what tells which instance continues which.
std::string describe(const Snapshot& snapshot);

}  // namespace oriel::test
