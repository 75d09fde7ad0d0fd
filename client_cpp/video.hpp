// Video files, written through the ffmpeg program: see docs/video.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client_cpp/frame.hpp"
#include "client_cpp/options.hpp"

namespace oriel::inline client {

class Session;

struct VideoFormat {
  double fps = 30;
  /// The codec's constant rate factor, from 1 to 51: lower is finer and larger. By default 18 for
  /// H.264, and 24 for VP9.
  std::optional<std::uint32_t> crf;
};

/// Writes each frame that it is given to a .mp4, .mov, .mkv or .webm file, which appears whole at
/// `close`. Use it from one thread at a time.
class VideoWriter {
 public:
  /// Throws if the file cannot be written, or ffmpeg cannot be run.
  explicit VideoWriter(const std::filesystem::path& path, const VideoFormat& format = {},
                       WaitHook wait_hook = {});
  VideoWriter(VideoWriter&&) noexcept;
  /// Closes, and writes to stderr what `close` would throw.
  ~VideoWriter();

  /// These wait only while the encoder is several frames behind. All frames have one size.
  void write(const Frame& frame);
  /// Rows as for `Client::add_texture`.
  void write(const ArrayView& pixels, ImageSize size);
  std::uint64_t frame_count() const;
  /// Throws if no frame was written, since that would be no video.
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct VideoOptions {
  VideoFormat format;
  /// For `Video::update`: simulated seconds in a second of video.
  double speed = 1;
  /// As in `CaptureOptions`.
  Patch settings;
  std::optional<std::vector<std::string>> layers;
};

/// A video of a live scene. Its frames are captures, so each shows exactly one step, but they are
/// drawn and encoded while the simulation goes on. Use it from one thread at a time.
class Video {
 public:
  Video(std::shared_ptr<Session> session, const std::filesystem::path& path, Picture picture,
        const VideoOptions& options);
  Video(Video&&) noexcept;
  /// Closes, and writes to stderr what `close` would throw.
  ~Video();

  /// Commits pending edits, and adds one frame of that step.
  void capture();
  /// Adds the frames that are due by this simulation time, often none, and gives their number.
  /// Call it after each commit. Time that goes back starts a new episode, which follows at once.
  std::uint64_t update(double time);
  /// For the frames from now on. It must have the same size.
  void set_camera(const Camera& camera);
  std::uint64_t frame_count() const;
  /// Call it before the client is closed.
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace oriel::inline client
