#include "renderer/glass/rounds.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <utility>

#include "protocol/error.hpp"

namespace oriel {
namespace {

/// What fits a storage block of 128 MiB, the least promised, however the buffer is rounded up.
constexpr std::uint32_t kMostRoom = (128 << 20) / sizeof(glsl::Landing) - 64;
constexpr std::uint32_t kMostRoundTiles = glsl::kMostRoundPaths / glsl::kTilePaths;
/// The room that a path starts with. One through a cup leaves about three forks and landings each.
constexpr std::uint32_t kPathRoom = 4;

std::uint32_t most_asked(const glsl::RoundCounts& counts) {
  return std::max(
      {counts.forks, counts.landings, (counts.media + glsl::kForkMedia - 1) / glsl::kForkMedia});
}

}  // namespace

void TraceRounds::add_paths(const Band& band, const Options& options, gl::PassTimer& timer) {
  const glm::ivec2 grid = (band.size + glsl::kTraceTile - 1) / glsl::kTraceTile;
  tiles_.reserve(sizeof(glsl::RoundCounts) + sizeof(std::uint32_t) * grid.x * grid.y);
  tiles_.fill(0, 0, sizeof(glsl::RoundCounts));
  tiles_.bind_storage(glsl::kTraceTileStorage);
  use("glass/list.comp", options.listing, band);
  glUniform1ui(4, band.first_row);
  gl::dispatch(band.size, glm::ivec2(glsl::kTraceTile), 1);
  timer.mark("glass tiles");
  const std::uint32_t tiles = read_counts().tiles;

  // There is a round even with no tile, so that glass that comes into view waits for no compiler.
  std::uint32_t first = 0;
  do {
    const std::uint32_t count = std::min({tiles - first, kMostRoundTiles, tiles_at_once_});
    make_room(count * glsl::kTilePaths * kPathRoom);
    const std::uint32_t asked = run_round(band, options, first, count);
    if (asked <= room_) {
      first += count;
      if (count == tiles_at_once_ && asked < kMostRoom / 3) tiles_at_once_ *= 2;
    } else if (room_ < kMostRoom) {
      make_room(2 * std::min(asked, kMostRoom));
    } else if (count > 1) {
      tiles_at_once_ = count / 2;
    } else {
      throw Error(ErrorCode::limit_exceeded, "geometry_refraction",
                  "the paths of a few pixels pass millions of surfaces; lower max_bounces");
    }
  } while (first < tiles);
}

void TraceRounds::make_room(std::uint32_t room) {
  // If memory runs out, the next picture asks only for what it needs.
  const std::uint32_t had = std::exchange(room_, 0);
  room = std::clamp(room, had, kMostRoom);
  // Each is replaced whole, since one that grew by itself could outgrow a storage block.
  const auto fit = [](gl::Buffer& list, std::size_t bytes, int binding) {
    if (list.size() < bytes) list = gl::Buffer(list.label());
    list.reserve(bytes);
    list.bind_storage(binding);
  };
  fit(landings_, sizeof(glsl::Landing) * room, glsl::kLandingStorage);
  fit(forks_, sizeof(glsl::Fork) * room, glsl::kForkStorage);
  fit(media_, sizeof(std::uint32_t) * glsl::kForkMedia * room, glsl::kMediumStorage);
  room_ = room;
}

std::uint32_t TraceRounds::run_round(const Band& band, const Options& options,
                                     std::uint32_t first_tile, std::uint32_t tiles) {
  const std::uint32_t paths = tiles * glsl::kTilePaths;
  path_ends_.reserve(sizeof(glm::vec4) * paths);
  path_ends_.bind_storage(glsl::kPathEndStorage);
  tiles_.fill(0, 0, sizeof(glsl::RoundCounts));
  const auto run = [&](std::uint32_t first, std::uint32_t end) {
    glUniform1ui(2, first_tile);
    glUniform2ui(3, first, end);
    gl::dispatch({std::max(end - first, 1U), 1}, {glsl::kTraceGroup, 1}, 1);
  };
  const auto follow = [&](bool from_eye, std::uint32_t first, std::uint32_t end) {
    use("glass/follow.comp", options.following, band);
    glUniform1ui(4, room_);
    glUniform1i(5, from_eye ? GL_TRUE : GL_FALSE);
    run(first, end);
  };

  follow(true, 0, paths);
  glsl::RoundCounts done{};
  for (bool forked = true; forked;) {
    const glsl::RoundCounts left = read_counts();
    if (most_asked(left) > room_) return most_asked(left);
    forked = left.forks > done.forks;
    // The last forks are few and slow, and the landings fill the device meanwhile.
    if (forked) follow(false, done.forks, left.forks);
    use("glass/land.comp", options.landing, band);
    run(done.landings, left.landings);
    done = left;
  }
  gl::barrier();
  use("glass/add.comp", {}, band);
  glUniform1ui(2, first_tile);
  gl::dispatch_groups(tiles);
  gl::barrier();
  return most_asked(done);
}

void TraceRounds::use(std::string_view file, const gl::Options& options, const Band& band) {
  device_->programs().use({file}, options);
  glUniform1i(0, band.camera);
  glUniform2i(1, band.first_path, band.end_path);
}

glsl::RoundCounts TraceRounds::read_counts() {
  return gl::read_record<glsl::RoundCounts>(tiles_, 0, staging_);
}

}  // namespace oriel
