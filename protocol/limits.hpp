#pragma once

#include <cstddef>
#include <cstdint>

namespace oriel {

// What no daemon takes, however its limits are set: see "limit_table.hpp" and docs/limits.md.

inline constexpr std::size_t kMaxNameBytes = 1024;
inline constexpr std::uint32_t kMaxImageSide = 16384;
inline constexpr std::size_t kMaxCameras = 65536;
/// The pixels of one capture, over all its cameras and channels.
inline constexpr std::uint64_t kMaxCaptureBytes = std::uint64_t{12} << 30;
inline constexpr std::size_t kMaxLayers = 1024;
inline constexpr std::size_t kMaxMeshVertices = std::size_t{1} << 26;
inline constexpr std::size_t kMaxMeshFaces = std::size_t{1} << 26;
inline constexpr std::size_t kMaxNodes = std::size_t{1} << 22;
inline constexpr std::size_t kMaxMaterials = std::size_t{1} << 20;
inline constexpr std::size_t kMaxLights = std::size_t{1} << 16;
inline constexpr std::size_t kMaxDecals = std::size_t{1} << 16;
inline constexpr std::size_t kMaxEdits = std::size_t{1} << 23;
inline constexpr std::size_t kMaxQueriedIds = std::size_t{1} << 24;
inline constexpr std::size_t kMaxSceneFileBytes = std::size_t{128} << 20;
inline constexpr std::uint32_t kMaxNodeDepth = 16384;
/// Metres, for a position, a vertex or a size. A pose beyond it counts as diverged.
inline constexpr float kMaxCoordinate = 1e15F;

/// Each producer has one block of ids, so it can hold one instance fewer than this.
inline constexpr std::uint32_t kIdBlockSize = 1U << 24;
inline constexpr std::uint32_t kIdBlockCount = 256;
inline constexpr std::uint64_t kMaxInstances = std::uint64_t{kIdBlockSize - 1} * kIdBlockCount;

/// One message, before the handshake has ended and after it.
inline constexpr std::uint64_t kMaxHandshakeBytes = 8192;
inline constexpr std::uint64_t kMaxRequestBytes = std::uint64_t{12} << 30;
inline constexpr std::uint64_t kMaxReplyBytes = kMaxCaptureBytes + (std::uint64_t{1} << 30);
/// The FlatBuffer within a message.
inline constexpr std::uint32_t kMaxTableBytes = 1U << 30;

}  // namespace oriel
