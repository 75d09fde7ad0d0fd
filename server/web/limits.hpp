#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace oriel::server::web {

// For each page. docs/limits.md and docs/viewer-protocol.md list these.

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

}  // namespace oriel::server::web
