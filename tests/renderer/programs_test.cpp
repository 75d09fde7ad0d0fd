#include "renderer/gl/programs.hpp"

#include <doctest/doctest.h>
#include <glad/gl.h>

#include <thread>

#include "renderer/gl/context.hpp"

namespace oriel {

TEST_CASE("past the limit, the program that was used longest ago is dropped") {
  // On a thread of its own, which leaves the other tests their context.
  std::jthread([] {
    const gl::Context context("auto");
    constexpr std::size_t kMostKept = 4;
    gl::Programs programs;
    programs.keep_at_most(kMostKept);
    const auto use = [&](std::size_t variant) {
      programs.use({"gl/clear.comp"}, gl::Options().set("VARIANT", variant));
      GLint current = 0;
      glGetIntegerv(GL_CURRENT_PROGRAM, &current);
      return static_cast<GLuint>(current);
    };
    const GLuint first = use(0);
    const GLuint second = use(1);
    for (std::size_t i = 2; i < kMostKept; ++i) use(i);
    CHECK(use(0) == first);
    CHECK(glIsProgram(second) == GL_TRUE);
    use(kMostKept);
    CHECK(glIsProgram(first) == GL_TRUE);
    CHECK(glIsProgram(second) == GL_FALSE);
  }).join();
}

// Drawing with it would take llvmpipe a minute to compile, and linking tells its units.
TEST_CASE("shading with every feature that reads a table or an image takes 16 texture units") {
  std::jthread([] {
    const gl::Context context("auto");
    gl::Options options;
    for (const char* name : {"LINEAR",
                             "LENS",
                             "PATTERNED_MESHES",
                             "TEXTURES",
                             "FULL_SHADING",
                             "STYLES",
                             "BLENDING",
                             "TRANSMISSION",
                             "REFRACTION",
                             "SUN",
                             "SHADOWS",
                             "LIGHTS",
                             "LAMP_SHADOWS",
                             "PROJECTORS",
                             "ENVIRONMENT_IMAGE",
                             "PROBES",
                             "NODE_ENVIRONMENTS",
                             "GROUND_MIRROR",
                             "DECALS",
                             "WETNESS",
                             "SHELTER",
                             "PRECIPITATION",
                             "SURROUNDINGS",
                             "LIT",
                             "SKY",
                             "CLOUDS",
                             "FOG",
                             "FOG_VOLUMES",
                             "VOLUMETRIC_FOG",
                             "RAY_SHADOWS"}) {
      options.set(name, true);
    }
    gl::Programs programs;
    const auto use_with = [&](int units) {
      programs.require({}, units);
      programs.use({"lighting/shade.pass.glsl"}, options);
    };
    CHECK_NOTHROW(use_with(16));
    CHECK_THROWS_WITH(use_with(15), doctest::Contains("needs 16 texture units"));
  }).join();
}

}  // namespace oriel
