// Loading from C++. tests/python/test_load.py has the rules, and tests/import the formats.

#include <doctest/doctest.h>

#include <fstream>
#include <numbers>

#include "tests/client/daemon.hpp"

namespace oriel::test {
namespace {

// A cube 1 m along an arm that turns about Z. Its texture is missing.
constexpr const char* kArm = R"(<robot name="arm"><link name="base"/>
  <link name="tip"><visual><origin xyz="1 0 0"/><geometry><box size=".3 .3 .3"/></geometry>
    <material name="m"><texture filename="lost.png"/></material></visual></link>
  <joint name="turn" type="continuous"><parent link="base"/><child link="tip"/>
    <axis xyz="0 0 1"/></joint></robot>)";

TEST_CASE("a robot loads, and each form of set_joints moves it") {
  const TemporaryDirectory folder;
  std::ofstream(folder.path() / "arm.urdf") << kArm;
  const Client scene = local();
  std::string warnings;
  const ModelHandle arms =
      scene.load(folder.path() / "arm.urdf",
                 {.count = 2, .warn = [&](const std::string& text) { warnings += text; }});
  CHECK(warnings.find("lost.png") != std::string::npos);
  CHECK(arms.joint_names() == std::vector<std::string>{"turn"});
  const std::vector<std::uint32_t> tips = arms.link("tip").ids();
  const auto id_at = [&](double x, double y) {
    return scene.capture(from_above(), {.channels = {Channel::id}}).id()[pixel_at(x, y)];
  };
  constexpr double kQuarter = std::numbers::pi / 2;
  using Angles = std::vector<double>;

  arms.set_joints(Angles{0, kQuarter});
  CHECK(id_at(1, 0) == tips[0]);
  CHECK(id_at(0, 1) == tips[1]);
  arms.set_joints(Angles{-kQuarter, 0}, {"turn"});
  CHECK(id_at(0, -1) == tips[0]);
  const Angles angles{0, 2 * kQuarter};
  arms.set_joints(std::map<std::string, ArrayView>{{"turn", angles}});
  CHECK(id_at(-1, 0) == tips[1]);

  CHECK(code_of([&] { arms.set_joints(angles, {"trun"}); }) == ErrorCode::unknown_name);
  CHECK(code_of([&] { scene.load(folder.path() / "gone.urdf"); }) == ErrorCode::io);
  CHECK(id_at(-1, 0) == tips[1]);
  arms.remove();
  CHECK(visible(scene).empty());
}

}  // namespace
}  // namespace oriel::test
