#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace oriel::server {

// The bounds of queues and caches, which need no setting. docs/limits.md lists them, with those
// of "protocol/limit_table.hpp".

/// For each scene: meshes and textures that are kept though nothing uses them.
inline constexpr std::uint64_t kMaxCachedResourceBytes = std::uint64_t{256} << 20;
/// Scenes that keep their copy on the device though nobody is connected to them.
inline constexpr std::size_t kIdleScenesOnDevice = 8;

// For each connection.
inline constexpr std::size_t kMaxQueuedCaptures = 1024;
inline constexpr std::size_t kMaxWaitingFlushes = 1024;
/// Pictures that are waiting, being drawn or unsent. A larger one is taken when it is alone.
inline constexpr std::uint64_t kMaxPictureBytes = std::uint64_t{1} << 30;
/// Other answers that are unsent. Past this, the daemon reads no more from that client.
inline constexpr std::uint64_t kMaxUnsentReplyBytes = std::uint64_t{8} << 20;
/// What each of them is taken to cost beside its bytes.
inline constexpr std::uint64_t kReplyOverheadBytes = 512;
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
/// The least time between two rounds of news.
inline constexpr std::chrono::milliseconds kRoundInterval{4};
inline constexpr std::chrono::milliseconds kRedialInterval{200};

/// For last words to leave, once a connection or the daemon is ending.
inline constexpr std::chrono::seconds kClosingDeadline{2};

}  // namespace oriel::server
