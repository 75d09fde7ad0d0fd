#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "protocol/error.hpp"

namespace oriel {

/// What `oriel serve --limit` sets. Each has a row in limit_table.cpp and in docs/limits.md.
enum class Limit : std::uint8_t {
  message_size,
  scenes,
  nodes,
  node_depth,
  instances,
  materials,
  lights,
  mesh_vertices,
  mesh_faces,
  texture_side,

  scene_memory,
  total_memory,
  record_size,
  viewer_message_size,
  page_message_size,
  image_side,
  cameras,
  picture_size,
  views,
  connections,
  snapshots,
  playheads,
  shader_variants,

  handshake_time,
  stall_time,
  dead_peer_time,
  http_time,
  snapshot_time,
  page_silence_time,
  stuck_time,
  heartbeat_time,
  source_silence_time,
  source_loss_time,
};

inline constexpr std::size_t kLimitCount = static_cast<std::size_t>(Limit::source_loss_time) + 1;

/// Those up to `texture_side` bound the edits that a replica passes on, so it has its source's.
constexpr bool is_set_by_source(Limit limit) { return limit <= Limit::texture_side; }

/// The limit that "NAME=VALUE" sets. Throws if there is none of that name.
Limit limit_in(std::string_view assignment);

/// A line for each limit: its name, default, ceiling and meaning.
std::string limits_help();

/// A value for each limit: a count, bytes or milliseconds.
class Limits {
 public:
  /// Each at its ceiling, past which nothing can be stored, sent or drawn.
  Limits();
  /// The defaults, changed by ORIEL_LIMITS and then by each "NAME=VALUE". Throws for a bad one.
  static Limits configured(std::span<const std::string> assignments = {});

  /// By name, with times in seconds: as they travel and are reported.
  std::map<std::string, double> values() const;
  /// Another release may know other names. Those that it lacks are at their ceilings.
  static Limits from_values(const std::map<std::string, double>& values);
  /// Takes all that are `is_set_by_source`.
  void follow(const Limits& source);

  std::uint64_t operator[](Limit limit) const { return values_[static_cast<std::size_t>(limit)]; }
  std::chrono::milliseconds time(Limit limit) const {
    return std::chrono::milliseconds((*this)[limit]);
  }
  Limit tighter(Limit a, Limit b) const { return (*this)[a] <= (*this)[b] ? a : b; }
  /// The one that bounds a native client's messages.
  Limit of_messages(bool may_edit) const {
    return may_edit ? Limit::message_size
                    : tighter(Limit::viewer_message_size, Limit::message_size);
  }

  /// Throws `limit_exceeded` with that path if `amount` is past the limit.
  void check(Limit limit, std::uint64_t amount, std::string_view path = "") const {
    if (amount > (*this)[limit]) throw refusal(limit, amount, path);
  }
  Error refusal(Limit limit, std::uint64_t amount, std::string_view path = "") const;
  /// `busy`, for a limit that is reached until others let go.
  Error fullness(Limit limit) const;
  /// `timeout`, for a time that has passed.
  Error lateness(Limit limit) const;

  /// Such as "4 GiB" or "10 s".
  std::string text(Limit limit) const;
  /// Ends an error's reason: the limit's name, and how to raise it.
  std::string advice(Limit limit) const;

 private:
  std::array<std::uint64_t, kLimitCount> values_;
};

/// `Limits()`, for input that no daemon's limits are known for.
const Limits& ceilings();

}  // namespace oriel
