#pragma once

#include <cstdint>

#include "protocol/framing.hpp"
#include "protocol/messages.hpp"

namespace oriel {

/// Large arrays are shared with the packet, not copied. Meshes and textures in a step go as hashes.
/// Throws if a patch fails `checked`.
Packet encode(const Message& message);

/// Takes one whole packet, as `PacketReader` gives it, and trusts nothing in it. Large arrays point
/// into the packet. Pictures and resources come out validated; a step's edits are left
/// to `Scene::apply`. After an error the connection is still in step, and may go on.
Message decode(const Bytes& packet);

/// What to answer when `decode` has thrown `error`: a `Failure`, with the packet's request and its
/// step's number if they can be read.
Message refusal(const Bytes& packet, const Error& error);

}  // namespace oriel
