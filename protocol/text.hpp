#pragma once

#include <span>
#include <string>
#include <string_view>

namespace oriel {

/// The candidate that `name` is most likely a misspelling of; empty if none is close.
std::string_view nearest_name(std::string_view name, std::span<const std::string_view> candidates);

/// `; did you mean "NAME"?` for the nearest candidate, or "" if none is close.
std::string suggestion(std::string_view name, std::span<const std::string_view> candidates);

/// A user's text made fit for a message or a log: control characters and bytes that are not UTF-8
/// are escaped, and what is past `limit` bytes is cut.
std::string printable(std::string_view text, std::size_t limit = 120);

/// `printable`, in double quotes.
std::string in_quotes(std::string_view text);

/// A name of a scene, producer, node, material, light or layer is 1 to `kMaxNameBytes` bytes of
/// UTF-8 with no control character. Throws with `path` otherwise.
void check_name(std::string_view name, std::string_view path);

}  // namespace oriel
