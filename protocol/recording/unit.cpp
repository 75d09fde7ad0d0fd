// Arrays are packed so that zstd finds something in them. Each number, taken as an integer, has the
// one that it replaces subtracted, and its sign moved to the lowest bit. Then all first bytes are
// stored, then all second bytes, and so on: the high bytes of a smooth motion are nearly all zero.

#include "protocol/recording/unit.hpp"

#include "protocol/error.hpp"

namespace oriel::recording {
namespace {

struct UnitHeader {
  std::uint64_t table_size = 0;
  std::uint64_t bulk_size = 0;
};

constexpr std::uint64_t padded(std::uint64_t size) { return (size + 7) / 8 * 8; }

template <class Word>
Word word_at(const std::byte* bytes, std::size_t index) {
  Word word = 0;
  if (bytes != nullptr) std::memcpy(&word, bytes + index * sizeof word, sizeof word);
  return word;
}

template <class Word>
void pack_words(const std::byte* words, const std::byte* base, std::size_t count,
                std::byte* __restrict planes) {
  constexpr int kSignBit = 8 * sizeof(Word) - 1;
  for (std::size_t i = 0; i < count; ++i) {
    const Word difference = word_at<Word>(words, i) - word_at<Word>(base, i);
    const Word folded = difference << 1 ^ (Word{0} - (difference >> kSignBit));
    for (std::size_t k = 0; k < sizeof(Word); ++k) {
      planes[k * count + i] = static_cast<std::byte>(folded >> 8 * k);
    }
  }
}

template <class Word>
void unpack_words(const std::byte* planes, const std::byte* base, std::size_t count,
                  std::byte* __restrict words) {
  for (std::size_t i = 0; i < count; ++i) {
    Word folded = 0;
    for (std::size_t k = 0; k < sizeof(Word); ++k) {
      folded |= static_cast<Word>(planes[k * count + i]) << 8 * k;
    }
    const Word word = word_at<Word>(base, i) + (folded >> 1 ^ (Word{0} - (folded & 1)));
    std::memcpy(words + i * sizeof word, &word, sizeof word);
  }
}

}  // namespace

void require(bool condition, const char* reason) {
  if (!condition) throw Error(ErrorCode::malformed, "", reason);
}

stored::Numbers UnitWriter::add(std::uint16_t kind, std::size_t width, Bytes bytes, Bytes base) {
  const bool relative = width != 1 && !bytes.empty() && base.size() == bytes.size();
  const stored::Numbers numbers(bulk_size_, bytes.size(), kind, relative);
  bulk_size_ += bytes.size();
  if (!bytes.empty()) parts_.push_back({width, std::move(bytes), relative ? base : Bytes()});
  return numbers;
}

Bytes UnitWriter::joined() {
  const UnitHeader header{GetSize(), bulk_size_};
  Buffer<std::byte> unit(padded(sizeof header + header.table_size + header.bulk_size));
  std::memset(unit.data() + unit.size() - 8, 0, 8);
  std::memcpy(unit.data(), &header, sizeof header);
  std::memcpy(unit.data() + sizeof header, GetBufferPointer(), GetSize());
  std::byte* at = unit.data() + sizeof header + GetSize();
  for (const auto& [width, bytes, base] : parts_) {
    if (width == 1) {
      std::memcpy(at, bytes.data(), bytes.size());
    } else {
      const auto pack = width == 4 ? pack_words<std::uint32_t> : pack_words<std::uint64_t>;
      pack(bytes.data(), base.data(), bytes.size() / width, at);
    }
    at += bytes.size();
  }
  return std::move(unit).freeze();
}

UnitReader::UnitReader(const Bytes& bytes) {
  UnitHeader header;
  require(bytes.size() >= sizeof header, "a unit is cut short");
  std::memcpy(&header, bytes.data(), sizeof header);
  require(header.table_size < FLATBUFFERS_MAX_BUFFER_SIZE && header.bulk_size <= bytes.size(),
          "a unit is too large");
  size_ = padded(sizeof header + header.table_size + header.bulk_size);
  require(size_ <= bytes.size(), "a unit is cut short");
  table_ = bytes.slice(sizeof header, header.table_size);
  bulk_ = bytes.slice(sizeof header + header.table_size, header.bulk_size);
  budget_ = size_;
}

void UnitReader::spend(std::size_t bytes) {
  require(bytes <= budget_, "a unit refers to more than it holds");
  budget_ -= bytes;
}

std::string UnitReader::text(const flatbuffers::String* text) {
  if (text == nullptr) return {};
  spend(text->size());
  return text->str();
}

Bytes UnitReader::unpack(const stored::Numbers& stored, std::size_t width, const Bytes& before) {
  const std::uint64_t size = stored.size();
  if (size == 0) return {};
  require(stored.offset() <= bulk_.size() && size <= bulk_.size() - stored.offset() &&
              size % width == 0,
          "an array lies outside its unit");
  require(!stored.relative() || (width != 1 && before.size() == size),
          "an array differs from one that is not there");
  spend(size);
  const std::span<const std::byte> planes = bulk_.span().subspan(stored.offset(), size);
  if (width == 1) return pooled_copy(planes);
  Buffer<std::byte> words(size);
  const auto unpack = width == 4 ? unpack_words<std::uint32_t> : unpack_words<std::uint64_t>;
  unpack(planes.data(), stored.relative() ? before.data() : nullptr, size / width, words.data());
  return std::move(words).freeze();
}

}  // namespace oriel::recording
