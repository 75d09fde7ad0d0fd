#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace oriel::server::web {

// docs/viewer-protocol.md and docs/http.md list these.

inline constexpr std::uint32_t kMaxSide = 8192;
inline constexpr std::size_t kMaxSnapshots = 16;

// For each page.
inline constexpr std::size_t kMaxMessageBytes = std::size_t{4} << 20;
inline constexpr std::size_t kMaxPageViews = 64;
inline constexpr std::size_t kMaxNameLength = 64;
inline constexpr std::size_t kMaxStateBytes = 4096;
inline constexpr std::size_t kMaxSelected = 65536;
inline constexpr std::size_t kMaxSelectedNodes = 16;
/// Picks and screenshots, and questions about the scene, that wait for their answers.
inline constexpr std::size_t kMaxStills = 16;
inline constexpr std::size_t kMaxQuestions = 16;
inline constexpr std::uint32_t kMaxPageNodes = 1000;
inline constexpr std::size_t kMaxListedNames = 10000;

inline constexpr std::chrono::milliseconds kEventInterval{50};
/// In one event, so that a long history does not hold frames up.
inline constexpr std::size_t kSamplesAtOnce = 4096;
/// Between the requests of one HTTP connection, and for an answer to be taken.
inline constexpr std::chrono::seconds kHttpDeadline{60};
/// For a snapshot, which may have to wait for shaders.
inline constexpr std::chrono::seconds kPictureDeadline{300};
/// For a WebSocket that answers no ping.
inline constexpr std::chrono::seconds kSilenceDeadline{120};

}  // namespace oriel::server::web
