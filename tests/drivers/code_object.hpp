// Reads what a driver needs to know of a code object for an AMD GPU.
#pragma once

#include <elf.h>

#include <cstring>
#include <optional>
#include <string>

namespace mock {

class code_object {
public:
  // The start of a kernel descriptor.
  struct descriptor {
    uint32_t local_bytes, private_bytes, parameter_bytes;
  };

  explicit code_object(const void *image)
      : image_(static_cast<const char *>(image)), header_(read<Elf64_Ehdr>(0)) {}

  int version() const { return header_.e_ident[EI_ABIVERSION] + 2; }

  bool is_for(const std::string &chip) const {
    return header_.e_type == ET_DYN && header_.e_machine == EM_AMDGPU &&
           contents().find("amdgcn-amd-amdhsa--" + chip) != std::string_view::npos;
  }

  // From the metadata, which is MessagePack. The key is one such as ".wavefront_size".
  unsigned number(std::string_view key) const {
    const size_t at = contents().find(key) + key.size();
    const auto byte = [&](size_t index) { return read<uint8_t>(at + index); };
    constexpr uint8_t one_byte_follows = 0xcc;
    if (byte(0) < one_byte_follows) return byte(0);
    return byte(0) == one_byte_follows ? byte(1) : byte(1) << 8 | byte(2);
  }

  std::optional<descriptor> find_kernel(const std::string &name) const {
    for (unsigned index = 0; index < header_.e_shnum; ++index) {
      const Elf64_Shdr table = section(index);
      for (uint64_t offset = 0; table.sh_type == SHT_DYNSYM && offset < table.sh_size;
           offset += sizeof(Elf64_Sym)) {
        const auto symbol = read<Elf64_Sym>(table.sh_offset + offset);
        if (image_ + section(table.sh_link).sh_offset + symbol.st_name != name + ".kd") continue;
        const Elf64_Shdr home = section(symbol.st_shndx);
        return read<descriptor>(home.sh_offset + symbol.st_value - home.sh_addr);
      }
    }
    return std::nullopt;
  }

private:
  template <class T> T read(uint64_t offset) const {
    T value;
    std::memcpy(&value, image_ + offset, sizeof value);
    return value;
  }

  Elf64_Shdr section(uint64_t index) const {
    return read<Elf64_Shdr>(header_.e_shoff + index * sizeof(Elf64_Shdr));
  }
  std::string_view contents() const { return {image_, header_.e_shoff}; }

  const char *image_;
  Elf64_Ehdr header_;
};

} // namespace mock
