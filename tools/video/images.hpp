#pragma once

#include <deque>
#include <filesystem>
#include <future>
#include <string>

#include "client_cpp/frame.hpp"

namespace oriel::video {

/// The names of a sequence's files.
class ImageNames {
 public:
  /// Whether the file's name has a %d, or one such as %04d, for the frame's number.
  static bool has_number(const std::filesystem::path& output);

  /// Without one, out.png stands for out.%05d.png.
  explicit ImageNames(const std::filesystem::path& output);
  std::filesystem::path operator[](std::uint64_t frame) const;

 private:
  std::string start_;
  std::size_t digits_ = 5;
  std::string end_;
};

/// Compresses and writes frames on all cores. Each file appears whole.
class ImageSaver {
 public:
  /// Waits while every core has one. Throws what an earlier one has.
  void save(std::filesystem::path path, Frame frame);
  void finish() { wait_until_left(0); }

 private:
  void wait_until_left(std::size_t count);

  std::deque<std::future<void>> saving_;
};

}  // namespace oriel::video
