#include <doctest/doctest.h>

#include <cmath>

#include "client_cpp/decode.hpp"
#include "server/image_encoder.hpp"

namespace oriel::test {
namespace {

using Pixel = std::array<double, 3>;

/// Waves of strong colours that reach black and white, and drift with time.
Pixel pixel_at(std::size_t x, std::size_t y, int time) {
  const auto wave = [&](double along_x, double along_y) {
    const double phase = along_x * static_cast<double>(x + time) + along_y * static_cast<double>(y);
    return std::clamp(127.5 + 140 * std::sin(phase), 0.0, 255.0);
  };
  return {wave(0.05, 0.01), wave(0.02, 0.04), wave(-0.03, 0.03)};
}

Bytes source(ImageSize size, ColorLayout layout, int time) {
  const YuvPlanes planes(size[0], size[1]);
  std::vector<std::uint8_t> bytes(layout == ColorLayout::yuv420 ? planes.size() : 0);
  const auto byte = [](double value) {
    return static_cast<std::uint8_t>(std::min(std::lround(value), 255L));
  };
  const bool planar = layout == ColorLayout::yuv420;
  for (std::size_t y = 0; y < (planar ? planes.rows : size[1]); ++y) {
    for (std::size_t x = 0; x < (planar ? planes.stride : size[0]); ++x) {
      const auto [r, g, b] = pixel_at(x, y, time);
      if (!planar) {
        bytes.insert(bytes.end(), {byte(r), byte(g), byte(b), 7});
        continue;
      }
      const double luma = 0.299 * r + 0.587 * g + 0.114 * b;
      const std::size_t chroma = y / 2 * planes.stride / 2 + x / 2;
      bytes[y * planes.stride + x] = byte(luma);
      bytes[planes.cb_offset() + chroma] = byte(128 + (b - luma) / 1.772);
      bytes[planes.cr_offset() + chroma] = byte(128 + (r - luma) / 1.402);
    }
  }
  return Array(std::move(bytes)).as<std::byte>();
}

struct Trip {
  /// The mean of the absolute errors.
  double error = 0;
  bool key = false;
  Image image;
};

struct Codec {
  Trip send(ImageSize size, int time, server::VideoOptions options = {.quantizer = 18}) {
    Frames frames{.frames = {{{.width = size[0], .height = size[1]},
                              {{.bytes = source(size, layout, time)}}}}};
    Trip trip{.key = server::compress(frames.frames[0],
                                      {encoding, 90, false, layout, &encoder, options})};
    trip.image = frames.frames[0].images[0];
    const Array<std::uint8_t> rgb = decode_frames(frames, &decoder).at(0).color();
    REQUIRE(rgb.size() == 3UL * size[0] * size[1]);
    for (std::size_t i = 0; i < rgb.size(); ++i) {
      trip.error += std::abs(rgb[i] - pixel_at(i / 3 % size[0], i / 3 / size[0], time)[i % 3]);
    }
    trip.error /= static_cast<double>(rgb.size());
    return trip;
  }

  Encoding encoding = Encoding::h264;
  ColorLayout layout = ColorLayout::yuv420;
  server::VideoEncoder encoder;
  VideoDecoder decoder;
};

/// The bits of a key frame's first unit, without the bytes that break up start codes.
std::string first_unit_bits(const Bytes& frame) {
  const Array<std::uint8_t> bytes = frame.as<std::uint8_t>();
  std::string bits;
  for (std::size_t i = 4; bytes[i - 2] != 0 || bytes[i - 1] != 0 || bytes[i] > 1; ++i) {
    if (bytes[i - 2] == 0 && bytes[i - 1] == 0 && bytes[i] == 3) continue;
    for (int bit = 7; bit >= 0; --bit) bits += (bytes[i] >> bit & 1) != 0 ? '1' : '0';
  }
  return bits;
}

}  // namespace

TEST_CASE("pictures of any size keep their colours, through either codec and from either layout") {
  for (const Encoding encoding : {Encoding::jpeg, Encoding::h264}) {
    for (const ColorLayout layout : {ColorLayout::rgbx, ColorLayout::yuv420}) {
      Codec codec{encoding, layout};
      for (const ImageSize size :
           {ImageSize{96, 64}, {101, 75}, {17, 33}, {16, 16}, {15, 40}, {1, 1}}) {
        INFO(size[0], "x", size[1], ", encoding ", int(encoding), ", layout ", int(layout));
        const bool video = encoding == Encoding::h264 && server::has_h264() && size[0] >= 16;
        for (int time = 0; time < 3; ++time) {
          const Trip trip = codec.send(size, time);
          CHECK(trip.error < 4);
          CHECK(trip.image.encoding == (video ? Encoding::h264 : Encoding::jpeg));
          CHECK(trip.key == (!video || time == 0));
        }
      }
    }
  }
}

TEST_CASE("H.264 changes its quantizer with no key frame, and lets a new decoder in with one" *
          doctest::skip(!server::has_h264())) {
  for (const bool parallel : {false, true}) {
    CAPTURE(parallel);
    Codec codec;
    codec.send({256, 192}, 0, {.quantizer = 12, .parallel = parallel});
    const Trip fine = codec.send({256, 192}, 40, {.quantizer = 12, .parallel = parallel});
    const Trip coarse = codec.send({256, 192}, 80, {.quantizer = 42, .parallel = parallel});
    CHECK_FALSE(fine.key);
    CHECK_FALSE(coarse.key);
    CHECK(coarse.image.bytes.size() < fine.image.bytes.size() / 4);
    CHECK(coarse.error > 1.2 * fine.error);

    codec.decoder = {};
    CHECK_THROWS_AS(codec.send({256, 192}, 81, {.parallel = parallel}), Error);
    const Trip key =
        codec.send({256, 192}, 82, {.quantizer = 18, .key = true, .parallel = parallel});
    CHECK(key.key);
    CHECK(key.error < 4);
  }
}

TEST_CASE("a key frame says that it has JPEG's colours" * doctest::skip(!server::has_h264())) {
  const std::string bits = first_unit_bits(Codec().send({96, 64}, 0).image.bytes);
  // A sequence parameter set of profile 66, Baseline.
  CHECK(bits.substr(3, 13) ==
        "00111"
        "01000010");
  // The signal's type is given: of no video format, full range, and described as having primaries
  // 1 (BT.709), transfer 13 (sRGB) and matrix 6 (BT.601).
  CHECK(bits.find("1"
                  "101"
                  "1"
                  "1"
                  "00000001"
                  "00001101"
                  "00000110") != std::string::npos);
}

}  // namespace oriel::test
