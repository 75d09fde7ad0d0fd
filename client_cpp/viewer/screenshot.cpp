#include "client_cpp/viewer/screenshot.hpp"

#include <fmt/chrono.h>

#include <cerrno>
#include <cstdio>

#include "client_cpp/image_files/image_files.hpp"
#include "client_cpp/link/process.hpp"
#include "protocol/error.hpp"

namespace oriel::viewer {

std::filesystem::path save_screenshot(const Frame& frame) {
  const std::string bytes = encode_image(
      {Channel::color, frame.camera.width, frame.camera.height, frame.image(Channel::color).span()},
      ImageFormat::png);
  const std::string stem =
      fmt::format("oriel-{:%Y%m%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
  for (int number = 1;; ++number) {
    const std::string name = number == 1 ? stem + ".png" : fmt::format("{}-{}.png", stem, number);
    std::FILE* file = std::fopen(name.c_str(), "wbx");
    if (file == nullptr && errno == EEXIST) continue;
    bool whole = file != nullptr && std::fwrite(bytes.data(), bytes.size(), 1, file) == 1;
    if (file != nullptr) whole = std::fclose(file) == 0 && whole;
    if (whole) return std::filesystem::absolute(name);
    const std::string reason = system_message(errno);
    if (file != nullptr) std::remove(name.c_str());
    throw Error(ErrorCode::io, name, "cannot write it: " + reason);
  }
}

}  // namespace oriel::viewer
