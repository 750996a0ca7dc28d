#include "abi/precompiled.hpp"

#include "abi/json.hpp"

namespace falx {

std::string write_precompiled(const std::vector<precompiled_kernel> &kernels) {
  nlohmann::json list = nlohmann::json::array();
  for (const precompiled_kernel &each : kernels)
    list.push_back({{"version", precompiled_version},
                    {"image_hash", each.image_hash},
                    {"symbol", each.symbol},
                    {"family", each.family},
                    {"architecture", each.architecture},
                    {"arguments", each.arguments},
                    {"code", to_binary(each.code)},
                    {"falx_version", each.falx_version},
                    {"arithmetic", each.arithmetic},
                    {"finished_code", to_binary(each.finished_code)}});
  return encode(list);
}

std::vector<precompiled_kernel> read_precompiled(std::string_view bytes) try {
  std::vector<precompiled_kernel> kernels;
  for (const nlohmann::json &each : decode(bytes))
    if (each.at("version") == precompiled_version)
      kernels.push_back({each.at("image_hash"), each.at("symbol"), each.at("family"),
                         each.value("architecture", ""), each.value("arguments", argument_layout()),
                         from_binary(each.at("code")), each.value("falx_version", ""),
                         each.value("arithmetic", ""),
                         from_binary(each.value("finished_code", to_binary("")))});
  return kernels;
} catch (const nlohmann::json::exception &error) {
  throw std::runtime_error(std::string("the code that was compiled ahead of time is damaged (") +
                           error.what() + "). Rebuild the program.");
}

} // namespace falx
