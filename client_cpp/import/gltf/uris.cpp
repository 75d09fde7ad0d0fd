#include "client_cpp/import/gltf/uris.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <memory>

#include "client_cpp/import/gltf/document.hpp"
#include "protocol/buffer.hpp"
#include "protocol/text.hpp"

namespace oriel::gltf {
namespace {

Bytes decode_base64(std::string_view text, const std::string& place) {
  const std::unique_ptr<EVP_ENCODE_CTX, void (*)(EVP_ENCODE_CTX*)> context(EVP_ENCODE_CTX_new(),
                                                                           EVP_ENCODE_CTX_free);
  EVP_DecodeInit(context.get());
  Buffer<unsigned char> bytes(text.size() / 4 * 3 + 3);
  int most = 0, last = 0;
  if (EVP_DecodeUpdate(context.get(), bytes.data(), &most,
                       reinterpret_cast<const unsigned char*>(text.data()),
                       static_cast<int>(text.size())) < 0 ||
      EVP_DecodeFinal(context.get(), bytes.data() + most, &last) < 0) {
    damaged(place, "its data URI is not valid base64");
  }
  return std::move(bytes).freeze().slice(0, most + last).as<std::byte>();
}

Bytes decode_data_uri(std::string_view uri, const std::string& place) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos || !lower_case(uri.substr(0, comma)).ends_with(";base64")) {
    damaged(place, "its data URI is not in base64");
  }
  const std::string_view data = uri.substr(comma + 1);
  if (data.find('%') == std::string_view::npos) return decode_base64(data, place);
  return decode_base64(uri_unescaped(data), place);
}

}  // namespace

Located locate(std::string_view uri, const std::string& place, TextureSearch& search,
               ImportReport& report) {
  if (uri.empty()) damaged(place, "has no uri");
  if (lower_case(uri.substr(0, 5)) == "data:") return {.bytes = decode_data_uri(uri, place)};

  const FoundFile found = search.find(uri);
  if (found.path.empty()) {
    const bool url = uri.find("://") != std::string_view::npos && !uri.starts_with("file:");
    return {.sought = found.sought + (url ? "; a URL is never fetched" : "")};
  }
  if (found.guessed) {
    report.guessed.push_back(
        fmt::format("\"{}\" is {}", printable(uri, 4096), printable(found.path.string(), 4096)));
  }
  return {.file = found.path};
}

}  // namespace oriel::gltf
