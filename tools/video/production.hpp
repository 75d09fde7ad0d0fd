#pragma once

#include <memory>

#include "client_cpp/video.hpp"
#include "tools/video/director.hpp"

namespace oriel::video {

enum class Product : std::uint8_t { still, images, video };

/// All that follows from the flags without a device. Every shard, and the join, work out the same.
struct Production {
  /// Throws for every mistake that can be found before drawing.
  explicit Production(const RenderFlags& flags);

  /// Where shards leave their work for the join.
  std::filesystem::path parts_folder() const { return output.string() + ".parts"; }
  /// In that folder. It differs for other flags, and once an input has changed.
  std::string part_name(std::uint32_t index, std::uint32_t count) const;
  /// The shards that have frames, and whose parts are not there.
  std::vector<std::uint32_t> missing_shards(std::uint32_t count) const;

  std::filesystem::path output;
  Product product = Product::still;
  VideoFormat format;
  Script script;
  std::unique_ptr<Footage> footage;
  std::optional<Schedule> schedule;
  std::size_t fingerprint = 0;
};

/// Throws unless there can be so many.
void check_shard_count(std::uint32_t count, const char* flag);

/// Such as "0-3,7", as Slurm takes it.
std::string as_ranges(const std::vector<std::uint32_t>& ascending);

/// Null if the files are models.
std::unique_ptr<RecordedFootage> recorded_footage(const RenderFlags& flags);

}  // namespace oriel::video
