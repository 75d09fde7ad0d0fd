#include "renderer/device_choice.hpp"

#include <doctest/doctest.h>

#include "protocol/error.hpp"

namespace oriel {
namespace {

using Order = std::vector<std::size_t>;

const DeviceCandidate kFirst{.cuda = true, .uuid = "GPU-8932f937-d72c-4106-c12f-20bd9faed9f6"};
const DeviceCandidate kSecond{.cuda = true, .uuid = "GPU-89aa0000-1111-2222-3333-444444444444"};
const DeviceCandidate kIntegrated{};
const DeviceCandidate kCpu{.cpu = true};
const std::vector<DeviceCandidate> kWorkstation{kCpu, kIntegrated, kFirst, kSecond};

/// An environment in which starting CUDA fails the test.
CudaEnvironment without_cuda(std::optional<std::string> visible = std::nullopt) {
  return {std::move(visible), [] {
            FAIL_CHECK("CUDA was started");
            return std::string();
          }};
}

}  // namespace

TEST_CASE("auto takes NVIDIA GPUs, then others, then the CPU; gpu and cpu take only their kind") {
  const DevicePlan plan = plan_devices("auto", kWorkstation, without_cuda());
  CHECK(plan.order == Order{2, 3, 1, 0});
  CHECK(plan.cpu_is_fallback);
  CHECK(plan_devices("GPU", kWorkstation, without_cuda()).order == Order{2, 3, 1});
  CHECK(plan_devices("cpu", kWorkstation, without_cuda("1")).order == Order{0});
  CHECK_FALSE(plan_devices("cpu", kWorkstation, without_cuda()).cpu_is_fallback);
}

TEST_CASE("gpu is refused on a machine without one") {
  CHECK(plan_devices("auto", {kCpu}, without_cuda("3")).order == Order{0});
  CHECK_THROWS_WITH_AS(plan_devices("gpu", {kCpu}, without_cuda()),
                       doctest::Contains("no GPU driver"), Error);
}

TEST_CASE("an index in CUDA_VISIBLE_DEVICES is matched by identity, not by position") {
  const CudaEnvironment cuda{"0,1", [] { return kSecond.uuid; }};
  CHECK(plan_devices("gpu", {kFirst, kSecond, kCpu}, cuda).order == Order{1});
}

TEST_CASE("CUDA is not started for a UUID, or for the only GPU") {
  CHECK(plan_devices("gpu", {kFirst, kSecond}, without_cuda("GPU-89aa,GPU-8932")).order ==
        Order{1});
  CHECK(plan_devices("gpu", {kCpu, kFirst}, without_cuda("0")).order == Order{1});
}

TEST_CASE("GPUs that CUDA_VISIBLE_DEVICES hides are not used, and the reason names it") {
  for (const char* value : {"", "-1", "NoDevFiles", "GPU-89", "GPU-ffff"}) {
    CAPTURE(value);
    const DevicePlan plan = plan_devices("auto", {kFirst, kSecond, kCpu}, without_cuda(value));
    CHECK(plan.order == Order{2});
    CHECK(plan.why_no_gpu.starts_with("CUDA_VISIBLE_DEVICES="));
  }
  const CudaEnvironment no_such_index{"3", [] { return std::string(); }};
  CHECK_THROWS_WITH_AS(plan_devices("gpu", {kFirst, kCpu}, no_such_index),
                       doctest::Contains("CUDA_VISIBLE_DEVICES=\"3\""), Error);
}

TEST_CASE("an index or a UUID given as the choice outranks CUDA_VISIBLE_DEVICES") {
  const DevicePlan plan = plan_devices("2", kWorkstation, without_cuda(""));
  CHECK(plan.order == Order{0, 1, 2, 3});
  CHECK(plan.skip == 2);
  CHECK(plan_devices(kSecond.uuid, kWorkstation, without_cuda("")).order == Order{3});
  CHECK(plan_devices("8932F937", kWorkstation, without_cuda("")).order == Order{2});
  CHECK_THROWS_AS(plan_devices("GPU-89", kWorkstation, without_cuda()), Error);
  CHECK_THROWS_WITH_AS(plan_devices("cuda:0", kWorkstation, without_cuda()),
                       doctest::Contains("is not auto, gpu, cpu"), Error);
}

}  // namespace oriel
