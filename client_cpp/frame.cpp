#include "client_cpp/frame.hpp"

#include "client_cpp/image_files/image_files.hpp"
#include "protocol/error.hpp"

namespace oriel::inline client {

std::vector<std::filesystem::path> Frame::save(const std::filesystem::path& path) const {
  return save_frames(path, {this, 1});
}

const Bytes& Frame::image(Channel channel) const {
  if (has(channel)) return images[static_cast<std::size_t>(channel)];
  throw Error(ErrorCode::invalid_argument, std::string(to_string(channel)),
              "this frame lacks that channel; ask for it in `channels`");
}

}  // namespace oriel::inline client
