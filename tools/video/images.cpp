#include "tools/video/images.hpp"

#include <fmt/format.h>

#include <optional>

#include "client_cpp/image_files/image_files.hpp"
#include "protocol/machine.hpp"

namespace oriel::video {
namespace {

struct Placeholder {
  std::size_t start;
  std::size_t end;
  std::size_t digits;
};

std::optional<Placeholder> placeholder_in(const std::string& name) {
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const std::size_t end = name.find_first_not_of("0123456789", at + 1);
    if (end == std::string::npos || name[end] != 'd' || end - at > 3) continue;
    return Placeholder{at, end + 1, std::strtoul(&name[at + 1], nullptr, 10)};
  }
  return {};
}

}  // namespace

bool ImageNames::has_number(const std::filesystem::path& output) {
  return placeholder_in(output.filename()).has_value();
}

ImageNames::ImageNames(const std::filesystem::path& output) {
  const std::string name = output.filename();
  const std::optional<Placeholder> number = placeholder_in(name);
  start_ = output.parent_path() /
           (number ? name.substr(0, number->start) : output.stem().string() + ".");
  end_ = number ? name.substr(number->end) : output.extension().string();
  if (number) digits_ = std::max<std::size_t>(number->digits, 1);
}

std::filesystem::path ImageNames::operator[](std::uint64_t frame) const {
  return fmt::format("{}{:0{}}{}", start_, frame, digits_, end_);
}

void ImageSaver::save(std::filesystem::path path, Frame frame) {
  static const std::size_t cores = std::min(usable_cores(), 32U);
  wait_until_left(cores - 1);
  saving_.push_back(std::async(
      std::launch::async,
      [path = std::move(path), frame = std::move(frame)] { save_frames(path, {&frame, 1}); }));
}

void ImageSaver::wait_until_left(std::size_t count) {
  for (; saving_.size() > count; saving_.pop_front()) saving_.front().get();
}

}  // namespace oriel::video
