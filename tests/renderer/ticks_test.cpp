#include "renderer/annotations/ticks.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <set>

namespace oriel::test {
namespace {

std::string ticks_of(double low, double high, int most) {
  std::string all;
  for (const Tick& tick : choose_ticks(low, high, most))
    all += (all.empty() ? "" : " ") + tick.text;
  return all;
}

}  // namespace

TEST_CASE("a legend's ticks are round numbers") {
  CHECK(ticks_of(0, 1, 6) == "0.0 0.2 0.4 0.6 0.8 1.0");
  CHECK(ticks_of(0, 0.7F, 8) == "0.0 0.1 0.2 0.3 0.4 0.5 0.6 0.7");
  CHECK(ticks_of(-13, 47, 5) == "0 20 40");
  CHECK(ticks_of(-0.5, 0.5, 3) == "−0.5 0.0 0.5");
  CHECK(ticks_of(0, 2.5e8, 6) == "0 0.5e8 1.0e8 1.5e8 2.0e8 2.5e8");
  CHECK(ticks_of(1e-5, 3e-5, 3) == "1e−5 2e−5 3e−5");
  CHECK(ticks_of(1000.01, 1000.03, 3) == "1000.01 1000.02 1000.03");
}

TEST_CASE("any range has distinct ticks within it") {
  std::mt19937 random(1);
  const auto magnitude = [&] {
    return std::pow(10, std::uniform_real_distribution(-30., 30.)(random));
  };
  for (int round = 0; round < 2000; ++round) {
    const auto low = static_cast<float>(magnitude() * (round % 3 - 1));
    const float high = std::max(low + static_cast<float>(magnitude()), std::nextafter(low, 1e38F));
    const int most = 3 + round % 6;
    const std::vector<Tick> ticks = choose_ticks(low, high, most);
    std::set<std::string> texts;
    for (const Tick& tick : ticks) {
      texts.insert(tick.text);
      REQUIRE(std::abs((tick.value - low) / (double{high} - low) - 0.5) < 0.502);
    }
    REQUIRE(texts.size() == ticks.size());
    REQUIRE((ticks.size() >= 2 && std::ssize(ticks) <= most));
  }
}

}  // namespace oriel::test
