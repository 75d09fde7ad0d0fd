#pragma once

#include "protocol/recording/unit.hpp"
#include "protocol/resources.hpp"

namespace oriel::recording {

flatbuffers::Offset<stored::Resource> write_resource(UnitWriter& unit, const Resource& resource);

/// Validated, and with the hash that this release gives it.
Resource read_resource(UnitReader& unit, const stored::Resource& resource);

}  // namespace oriel::recording
