#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace oriel::server {

// What one daemon takes on, beside the protocol's own limits. docs/daemon.md lists them.

inline constexpr std::size_t kMaxConnections = 1024;
inline constexpr std::size_t kMaxScenes = 4096;
/// For each scene: meshes and textures that are kept though nothing uses them.
inline constexpr std::uint64_t kMaxCachedResourceBytes = std::uint64_t{256} << 20;
/// Scenes that keep their copy on the device though nobody is connected to them.
inline constexpr std::size_t kIdleScenesOnDevice = 8;

/// Clients that are in the past of a recording, each with a copy of the scene.
inline constexpr std::size_t kMaxPlayheads = 128;

// For each connection.
inline constexpr std::size_t kMaxViews = 256;
inline constexpr std::size_t kMaxQueuedCaptures = 1024;
inline constexpr std::size_t kMaxWaitingFlushes = 1024;
/// Pictures that are waiting, being drawn or unsent. A larger one is taken when it is alone.
inline constexpr std::uint64_t kMaxPictureBytes = std::uint64_t{1} << 30;
/// Other answers that are unsent. Past this, the daemon reads no more from that client.
inline constexpr std::uint64_t kMaxUnsentReplyBytes = std::uint64_t{8} << 20;
/// What each of them is taken to cost beside its bytes.
inline constexpr std::uint64_t kReplyOverheadBytes = 512;
/// One message from a holder of the view token, who uploads nothing.
inline constexpr std::uint64_t kMaxViewerRequestBytes = std::uint64_t{64} << 20;
/// The answer to one `QueryNames`.
inline constexpr std::uint64_t kMaxNamesBytes = std::uint64_t{256} << 20;
inline constexpr std::size_t kMaxSegments = 64;
inline constexpr std::size_t kMaxFreeSegments = 8;
inline constexpr std::uint64_t kMaxSegmentBytes = std::uint64_t{2} << 30;
inline constexpr std::uint32_t kMaxFramesInFlight = 16;

// Between a replica and its source.
inline constexpr std::size_t kMaxPolls = 16;
/// For each of the replica's clients: requests that wait for the source.
inline constexpr std::size_t kMaxForwarded = 256;
inline constexpr std::uint64_t kMaxForwardedBytes = std::uint64_t{64} << 20;
/// The least and the greatest time between two rounds of news.
inline constexpr std::chrono::milliseconds kRoundInterval{4};
inline constexpr std::chrono::seconds kHeartbeat{1};
/// After so long a silence a replica is unhealthy, and after the second it connects again.
inline constexpr std::chrono::seconds kSourceSilence{5};
inline constexpr std::chrono::seconds kSourceDeadline{30};
inline constexpr std::chrono::milliseconds kRedialInterval{200};

inline constexpr std::chrono::seconds kHandshakeDeadline{10};
/// Silence in the middle of a message.
inline constexpr std::chrono::seconds kStallDeadline{60};
/// For last words to leave, once a connection or the daemon is ending.
inline constexpr std::chrono::seconds kClosingDeadline{2};

}  // namespace oriel::server
