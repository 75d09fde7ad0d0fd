// What the fuzzer's targets have in common. docs/security.md tells how they are run.
#pragma once

#include <filesystem>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/error.hpp"
#include "protocol/scene.hpp"
#include "tests/protocol/random_edits.hpp"

namespace oriel::fuzz {

using test::RandomEdits;

struct Target {
  std::string_view name;
  /// Starts each piece of an input, such as a line or a packet. The mutator moves whole pieces.
  std::string_view separator;
  /// A valid input, and another at each call.
  std::string (*seed)(const RandomEdits& random);
  /// Whether the input was taken whole. It aborts on a finding, and so does any exception.
  bool (*run)(std::string_view input);
  /// For the dictionary.
  std::vector<std::string> words;
};

Target framing_target();
Target messages_target();
Target scene_target();
Target recording_target();
Target urdf_target();
Target materials_target();
Target ply_target();
Target obj_target();
Target stl_target();
Target sidecar_target();
Target lut_target();
Target hdr_target();

// ---- In checks.cpp.

void expect(bool condition, std::source_location where = std::source_location::current());
void expect_same(const std::string& got, const std::string& expected,
                 std::source_location where = std::source_location::current());

/// False if `work` refuses its input, as it may only with an `Error` that blames no bug.
bool accepts(const auto& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    expect(error.code() != ErrorCode::internal && !error.reason().empty());
    return false;
  }
}

/// Checks that cost many times the parsing are made for one input in eight.
inline bool is_sampled(std::string_view input) {
  return std::hash<std::string_view>()(input) % 8 == 0;
}

/// A few bytes may ask for millions of instances. That is allowed, and only wastes the run's time.
inline constexpr std::uint64_t kFewInstances = 1000;

/// What the renderer relies on.
void check_sound(const SceneVersion& version);
/// That its names and ids lead to its nodes.
void check_index(const Scene& scene);
/// That it can be framed and lit.
void check_usable(const VersionPtr& version);
/// That it is the same through a transition, and after each producer has sent its snapshot.
void check_copies(const VersionPtr& version);

// ---- In folder.cpp.

/// Makes this the only folder in which the importers find anything.
void confine_to(const std::filesystem::path& folder);
/// Writes a file there.
std::filesystem::path put_file(const std::string& name, std::string_view content);

// ---- In mutator.cpp.

/// Each but the first starts with the separator.
std::vector<std::string_view> pieces_of(std::string_view input, std::string_view separator);
/// Gives the mutator pieces to insert.
void prepare_mutator(std::string_view separator, const std::vector<std::string>& seeds);

// ---- In seeds.cpp.

/// Applies a step of random edits that the scene takes, and gives it.
Step valid_step(const RandomEdits& random, Scene& scene, Writer writer);
/// Replaces each "«a|b|c»", which may be nested, by one of its alternatives.
std::string expand(const RandomEdits& random, std::string_view pattern);
/// For a dictionary: all paths and choices of the schemas' fields.
std::vector<std::string> field_words();

}  // namespace oriel::fuzz
