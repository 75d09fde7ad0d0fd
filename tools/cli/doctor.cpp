#include <fmt/format.h>

#include <cmath>

#include "protocol/discovery.hpp"
#include "renderer/device.hpp"
#include "tools/cli/commands.hpp"

namespace oriel::cli {
namespace {

void report_devices() {
  const std::vector<DeviceInfo> devices = list_devices();
  if (devices.empty()) fmt::print("devices    none gives OpenGL 4.5 through EGL\n");
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const DeviceInfo& device = devices[i];
    fmt::print("device {:<4}{}: {}, OpenGL {}, {} texture units (16 are enough){}{}\n", i,
               device.cpu ? "CPU" : "GPU", device.name, device.driver, device.texture_units,
               device.uuid.empty() ? "" : ", ", device.uuid);
  }
}

void report_daemons() {
  fmt::print("state      {}\n", state_directory().string());
  const std::vector<Address> daemons = running_daemons();
  if (daemons.empty())
    fmt::print("daemon     none of yours is running: `oriel serve` starts one\n");
  for (const Address& daemon : daemons) fmt::print("daemon     {}\n", host_and_port(daemon));
}

/// A red unit ball from 3 m: the middle pixel is red and 2 m away, and a corner is empty.
void check_picture(const Client& scene) {
  constexpr std::uint32_t kSide = 65;
  constexpr std::size_t kMiddle = kSide * kSide / 2;
  scene.add("ball", Sphere(1), {.color = {0.8, 0.02, 0.02}});
  const Frame frame = scene.capture(Camera::look_at({0, -3, 0}, {0, 0, 0}, 45, {kSide, kSide}),
                                    {.channels = {Channel::color, Channel::depth}});
  const std::uint8_t* rgb = frame.color().data() + 3 * kMiddle;
  const float depth = frame.depth()[kMiddle];
  if (!(std::abs(depth - 2) < 1e-3F) || frame.depth()[0] != 0 || rgb[0] <= rgb[1]) {
    throw Error(ErrorCode::device, "",
                fmt::format("{} drew a red ball 2 m away as ({}, {}, {}) at {} m: update its "
                            "driver, or use --device cpu",
                            scene.device(), rgb[0], rgb[1], rgb[2], depth));
  }
}

}  // namespace

void doctor(const std::string& device) {
  fmt::print("version    Oriel {}\n", ORIEL_VERSION);
  report_devices();
  report_daemons();
  std::fflush(stdout);  // before anything that the daemon has to say

  const Client scene = local(own_daemon(device));
  check_picture(scene);
  const Status status = scene.status();
  fmt::print("rendering  works on {}{}\n", status.device,
             status.software ? ", which is the CPU and far slower than a GPU" : "");
  fmt::print("pixels     arrive through {}\n", status.bytes_shared > 0 ? "shared memory" : "TCP");
}

}  // namespace oriel::cli
