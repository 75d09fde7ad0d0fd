// Fields are stored by path and choices by name, so that a schema may grow and be reordered.
#pragma once

#include <functional>

#include "protocol/field_table.hpp"
#include "protocol/recording/transitions.hpp"
#include "protocol/recording/unit.hpp"

namespace oriel::recording {

using Refer = std::function<stored::Reference(const Resource&)>;
/// None if it is lost.
using Resolve = std::function<std::optional<Resource>(const stored::Reference&)>;

flatbuffers::Offset<Tables<stored::Field>> write_fields(UnitWriter& unit, const Patch& layer,
                                                        const Refer& refer);

/// The layer comes out `checked`. What this release cannot take is left out, with a warning.
Patch read_fields(UnitReader& unit, const FieldTable& table, const Tables<stored::Field>* fields,
                  const Resolve& resolve, const Warn& warn);

/// The unit of this release's defaults.
Bytes write_defaults();
FormerDefaults read_defaults(const Bytes& bytes);

}  // namespace oriel::recording
