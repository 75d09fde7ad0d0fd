#include "client_cpp/import/images.hpp"

#include <spng.h>
#include <stb_image.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "client_cpp/import/files.hpp"
#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/parallel.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

[[noreturn]] void damaged(const std::string& format, std::string_view reason) {
  throw Error(ErrorCode::malformed, "", "is a damaged " + format + ": " + printable(reason));
}

/// Room for RGBA pixels, which is untouched until they are decoded.
struct Canvas {
  Canvas(std::size_t its_width, std::size_t its_height)
      : width(static_cast<std::uint32_t>(its_width)),
        height(static_cast<std::uint32_t>(its_height)) {
    check_limit(std::max(its_width, its_height), kMaxImageSide, "pixels a side", "");
    rgba = Buffer<std::uint8_t>(4 * its_width * its_height);
  }

  TexturePtr texture() && {
    return make_texture({.width = width, .height = height, .rgba = std::move(rgba).freeze()});
  }

  std::uint32_t width;
  std::uint32_t height;
  Buffer<std::uint8_t> rgba;
};

const std::uint8_t* unsigned_bytes(std::string_view file) {
  return reinterpret_cast<const std::uint8_t*>(file.data());
}

TexturePtr decode_png(std::string_view file) {
  const auto check = [](int result) {
    if (result != 0) damaged("PNG", spng_strerror(result));
  };
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> png(spng_ctx_new(0), spng_ctx_free);
  check(spng_set_png_buffer(png.get(), file.data(), file.size()));
  spng_ihdr header{};
  check(spng_get_ihdr(png.get(), &header));
  Canvas canvas(header.width, header.height);
  check(spng_decode_image(png.get(), canvas.rgba.data(), canvas.rgba.size(), SPNG_FMT_RGBA8,
                          SPNG_DECODE_TRNS));
  return std::move(canvas).texture();
}

TexturePtr decode_jpeg(std::string_view file) {
  const std::unique_ptr<void, int (*)(tjhandle)> jpeg(tjInitDecompress(), tjDestroy);
  const auto check = [&](int result) {
    if (result == 0) return;
    // libjpeg only warns of lost pixels. These warnings, though, are of sloppy but whole files.
    const std::string_view message = tjGetErrorStr2(jpeg.get());
    for (const char* harmless : {"extraneous bytes", "unknown JFIF", "Invalid SOS"}) {
      if (message.find(harmless) != std::string_view::npos) return;
    }
    damaged("JPEG", message);
  };
  int width = 0, height = 0, subsampling = 0, color_space = 0;
  check(tjDecompressHeader3(jpeg.get(), unsigned_bytes(file), file.size(), &width, &height,
                            &subsampling, &color_space));
  Canvas canvas(width, height);
  check(tjDecompress2(jpeg.get(), unsigned_bytes(file), file.size(), canvas.rgba.data(), width, 0,
                      height, TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS));
  return std::move(canvas).texture();
}

TexturePtr decode_webp(std::string_view file) {
  int width = 0, height = 0;
  if (WebPGetInfo(unsigned_bytes(file), file.size(), &width, &height) == 0) {
    damaged("WebP", "its header cannot be read");
  }
  Canvas canvas(width, height);
  if (WebPDecodeRGBAInto(unsigned_bytes(file), file.size(), canvas.rgba.data(), canvas.rgba.size(),
                         4 * width) == nullptr) {
    damaged("WebP", "its pixels cannot be read");
  }
  return std::move(canvas).texture();
}

/// stb reads zeros past the end of a file and says nothing, so it reads through this.
struct StbReader {
  static int read(void* user, char* out, int size) {
    auto& reader = *static_cast<StbReader*>(user);
    const auto count = static_cast<int>(reader.rest.copy(out, size));
    // Only into its own buffer, which it fills first, does it ask for more than it needs.
    if (reader.buffer == nullptr) reader.buffer = out;
    if (count < (out == reader.buffer ? 1 : size)) reader.overran = true;
    skip(user, count);
    return count;
  }
  static void skip(void* user, int count) {
    std::string_view& rest = static_cast<StbReader*>(user)->rest;
    rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
  }
  static int ended(void* user) { return int{static_cast<StbReader*>(user)->rest.empty()}; }

  std::string_view rest;
  const char* buffer = nullptr;
  bool overran = false;
};

TexturePtr decode_other(std::string_view file) {
  constexpr stbi_io_callbacks kCallbacks{StbReader::read, StbReader::skip, StbReader::ended};
  int width = 0, height = 0, channels = 0;
  StbReader reader{file};
  if (stbi_info_from_callbacks(&kCallbacks, &reader, &width, &height, &channels) == 0) {
    throw Error(ErrorCode::malformed, "", "is no PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM image");
  }
  // The height of a BMP whose top row comes first is negative.
  Canvas canvas(std::abs(width), std::abs(height));
  reader = {file};
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_callbacks(&kCallbacks, &reader, &width, &height, &channels, 4),
      stbi_image_free);
  if (reader.overran) damaged("image", "it ends too soon");
  if (!pixels || std::size_t{4} * width * height != canvas.rgba.size()) {
    damaged("image", "its pixels cannot be read");
  }
  std::copy_n(pixels.get(), canvas.rgba.size(), canvas.rgba.data());
  return std::move(canvas).texture();
}

TexturePtr decode(std::string_view file, const ImageSource& source) {
  try {
    if (file.starts_with("\x89PNG")) return decode_png(file);
    if (file.starts_with("\xFF\xD8")) return decode_jpeg(file);
    if (file.starts_with("RIFF")) return decode_webp(file);
    return decode_other(file);
  } catch (const Error& error) {
    const std::string name = source.name.empty() ? source.file.string() : source.name;
    throw Error(error.code(), printable(name, 4096), error.reason());
  }
}

}  // namespace

std::vector<TexturePtr> decode_images(std::span<const ImageSource> sources,
                                      const ImportProgress& progress) {
  struct Job {
    const ImageSource* source;
    std::string_view content;
    TexturePtr texture;
  };
  std::vector<Job> jobs;
  std::vector<std::size_t> job_of_source;
  std::map<std::filesystem::path, Bytes> files;
  std::unordered_map<std::string_view, std::size_t> job_of_content;
  for (const ImageSource& source : sources) {
    const bool from_file = source.bytes.empty() && !source.file.empty();
    try {
      if (from_file && files[source.file].empty()) files[source.file] = read_file(source.file);
    } catch (const Error&) {
      if (!source.dispensable) throw;
    }
    const std::string_view content = as_text(from_file ? files[source.file] : source.bytes);
    const auto [entry, fresh] = job_of_content.try_emplace(content, jobs.size());
    if (fresh) jobs.push_back({&source, content, nullptr});
    if (jobs[entry->second].source->dispensable) jobs[entry->second].source = &source;
    job_of_source.push_back(entry->second);
  }

  const auto run = [&](std::size_t i) {
    try {
      jobs[i].texture = decode(jobs[i].content, *jobs[i].source);
    } catch (const Error&) {
      if (!jobs[i].source->dispensable) throw;
    }
  };
  run_jobs(jobs.size(), run, "images", progress);

  std::vector<TexturePtr> textures;
  textures.reserve(sources.size());
  for (const std::size_t job : job_of_source) textures.push_back(jobs[job].texture);
  return textures;
}

}  // namespace oriel
