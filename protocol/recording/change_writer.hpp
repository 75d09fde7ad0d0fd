#pragma once

#include "protocol/recording/stored_fields.hpp"

namespace oriel::recording {

/// What differs between two versions, at a cost that follows that. `before` is null for all of
/// `now`.
flatbuffers::Offset<stored::Change> write_change(UnitWriter& unit, const SceneVersion* before,
                                                 const SceneVersion& now, const Refer& refer);

}  // namespace oriel::recording
