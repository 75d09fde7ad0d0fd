#pragma once

#include <string>
#include <vector>

#include "client_cpp/import/gltf/document.hpp"

namespace oriel::gltf {

/// A JSON object within an extension, or an absent one, which has no members. Reading a member of
/// the wrong type throws with its place. The document must outlive it.
class Properties {
 public:
  /// The extension `name` of what is at `place`.
  Properties(const tinygltf::ExtensionMap& extensions, const std::string& name,
             const std::string& place);

  explicit operator bool() const { return object_ != nullptr; }
  const std::string& place() const { return place_; }
  bool has(const std::string& key) const { return object_ != nullptr && object_->Has(key); }
  std::vector<std::string> keys() const;

  Properties child(const std::string& key) const;
  std::vector<Properties> children(const std::string& key) const;
  std::string text(const std::string& key, const std::string& otherwise) const;
  /// False if it is absent.
  bool flag(const std::string& key) const;
  double number(const std::string& key, double otherwise) const;
  /// As many as `otherwise` has; or any count, if that is empty.
  std::vector<double> numbers(const std::string& key, std::vector<double> otherwise) const;
  /// A whole number below `end`, which must be there unless there is an `otherwise`.
  std::size_t whole(const std::string& key, std::size_t end,
                    std::optional<std::size_t> otherwise = {}) const;

 private:
  Properties(const tinygltf::Value* object, std::string place);
  void expect(bool good, const std::string& key, const std::string& expected) const;

  const tinygltf::Value* object_;
  std::string place_;
};

}  // namespace oriel::gltf
