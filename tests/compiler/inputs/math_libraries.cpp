// Eigen's and GLM's fixed-size math gives a kernel what it gives the host, with their default settings.
#include <sycl/sycl.hpp>

#include <Eigen/Geometry>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

namespace {

template <class Part> void check(const char *name, Part part) {
  sycl::queue queue;
  auto *found = sycl::malloc_shared<float>(16, queue);
  queue.parallel_for(16, [=](sycl::id<1> i) { found[i] = part(static_cast<float>(i) / 4); }).wait();
  bool is_right = true;
  for (int i = 0; i < 16; ++i) {
    const float expected = part(static_cast<float>(i) / 4);
    is_right &= std::abs(found[i] - expected) <= 1e-4F * (1 + std::abs(expected));
  }
  std::printf("%s: %s\n", name, is_right ? "ok" : "wrong");
  sycl::free(found, queue);
}

} // namespace

int main() {
  check("Eigen", [](float x) {
    const Eigen::Array4f values(x, 1, 2, 3);
    Eigen::Matrix4f matrix = Eigen::Matrix4f::Identity() * 4;
    matrix.col(1) += values.sin().max(0.5F).min(0.9F).matrix();
    const Eigen::Quaternionf turn(Eigen::AngleAxisf(x, Eigen::Vector3f::UnitY()));
    return (matrix.inverse() * values.exp().matrix()).head(Eigen::fix<3>).maxCoeff() +
           (turn * turn * Eigen::Vector3f(1, 2, 3)).x();
  });
  check("GLM", [](float x) {
    const glm::mat4 view = glm::lookAt(glm::vec3(1, 2, x + 3), glm::vec3(0), glm::vec3(0, 1, 0));
    const glm::vec4 point =
        glm::inverse(view) * glm::vec4(glm::angleAxis(x, glm::vec3(0, 0, 1)) * glm::vec3(1), 1);
    return glm::length(glm::clamp(glm::sin(point) + glm::sqrt(glm::abs(point)), 0.0F, 2.0F));
  });
}
