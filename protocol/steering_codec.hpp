#pragma once

#include "protocol/wire_reader.hpp"
#include "protocol/wire_writer.hpp"

namespace oriel {

// The parts of `encode` and `decode` for "steering.hpp".

flatbuffers::Offset<wire::Panel> write(WireWriter& w, const Panel& m);
flatbuffers::Offset<wire::Samples> write(WireWriter& w, const Samples& m);
flatbuffers::Offset<wire::ControlInput> write(WireWriter& w, const ControlInput& m);
flatbuffers::Offset<wire::Pick> write(WireWriter& w, const Pick& m);
flatbuffers::Offset<wire::Drag> write(WireWriter& w, const Drag& m);
flatbuffers::Offset<wire::Demand> write(WireWriter& w, const Demand& m);
flatbuffers::Offset<wire::Locate> write(WireWriter& w, const Locate& m);
flatbuffers::Offset<wire::Location> write(WireWriter& w, const Location& m);

Panel read(WireReader& r, const wire::Panel& m);
Samples read(WireReader& r, const wire::Samples& m);
ControlInput read(WireReader& r, const wire::ControlInput& m);
Pick read(WireReader& r, const wire::Pick& m);
Drag read(WireReader& r, const wire::Drag& m);
Demand read(WireReader& r, const wire::Demand& m);
Locate read(WireReader& r, const wire::Locate& m);
Location read(WireReader& r, const wire::Location& m);

}  // namespace oriel
