#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/flags.hpp"

namespace oriel::video {

/// The flags of `render` and `submit` that concern time, as typed.
struct TimeFlags {
  std::optional<std::string> time;
  std::optional<double> fps;
  std::optional<std::uint64_t> episode;
  std::optional<double> speed;
  std::optional<std::string> track;
  std::optional<std::string> camera_path;
  std::optional<std::uint32_t> crf;
  std::optional<std::string> shard;
  std::optional<std::uint32_t> join;
  /// A shard of images leaves a mark that it is complete, for `submit` and `join`.
  bool mark = false;

  bool operator==(const TimeFlags&) const = default;
};

struct RenderFlags {
  std::vector<std::string> files;
  cli::ImportFlags import;
  std::string device;
  cli::PictureFlags picture;
  TimeFlags time;
};

struct SlurmFlags {
  std::uint32_t shards = 8;
  /// Options of `sbatch`: for both jobs, for the array, and for the join.
  std::vector<std::string> both;
  std::vector<std::string> array;
  std::vector<std::string> join;
};

/// Whether these are for `render` here, and not for one picture of models.
bool concerns_time(const RenderFlags& flags);

/// A picture, images or a video of a recording; or one shard of those; or the shards' join.
void render(const RenderFlags& flags);

/// Writes models, or one moment of a recording, for POV-Ray.
void export_scene(const RenderFlags& flags);

/// Has Slurm run the shards of `oriel render WORDS` that are not yet complete, and then the join.
void submit(const RenderFlags& flags, const std::vector<std::string>& words,
            const SlurmFlags& slurm);

}  // namespace oriel::video
