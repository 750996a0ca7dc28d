// Eigen's and GLM's fixed-size math gives a kernel what it gives the host, with their default settings.
#include <sycl/sycl.hpp>

#include <Eigen/Dense>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/noise.hpp>
#include <glm/gtc/packing.hpp>
#include <glm/gtc/quaternion.hpp>

template <class Part> void check(const char *name, Part part) {
  sycl::queue queue;
  auto *found = sycl::malloc_shared<double>(16, queue);
  try {
    queue.parallel_for(16, [=](sycl::id<1> i) { found[i] = part(static_cast<float>(i) / 4); }).wait();
  } catch (sycl::exception &e) {
    puts(e.what());
  }
  bool is_right = true;
  for (int i = 0; i < 16; ++i) {
    const double expected = part(static_cast<float>(i) / 4);
    is_right &= std::abs(found[i] - expected) <= 1e-3 * (1 + std::abs(expected));
  }
  std::printf("%s: %s\n", name, is_right ? "ok" : "wrong");
  sycl::free(found, queue);
}

template <class T, int N> Eigen::Matrix<T, N, N> matrix_for(T x) {
  Eigen::Matrix<T, N, N> made;
  for (int i = 0; i < N * N; ++i)
    made(i) = (i % (N + 1) == 0 ? N * 3 : 0) + static_cast<T>(i * 7 % 5) / (1 + x);
  return made;
}

int main() {
  check("products", [](float x) {
    const Eigen::Matrix4f a = matrix_for<float, 4>(x);
    const Eigen::Matrix3d b = matrix_for<double, 3>(x);
    Eigen::Vector3d v;
    v << 1, x, 3;
    return (a * a.transpose()).trace() + a.inverse().sum() + a.determinant() +
           (b.inverse() * v).cross(v).normalized().x() + a.maxCoeff() +
           matrix_for<double, 4>(x).inverse().norm();
  });
  check("arrays", [](float x) {
    const Eigen::Array4f a(x, 1, 2, 3);
    Eigen::Array4d d = a.cast<double>();
    Eigen::Array4i n = a.cast<int>();
    return (a.exp() + a.sin() + (a + 1).log() + a.sqrt() + a.tanh() + a.abs().min(2) + a.floor() +
            a.pow(1.5f) + (a + 1).rsqrt())
               .sum() +
           (d.exp() + d.sqrt() + (d + 1).log() + d.round()).sum() + (n * n).maxCoeff() + (a > 1).count();
  });
  check("geometry", [](float x) {
    const Eigen::Quaternionf q(Eigen::AngleAxisf(x, Eigen::Vector3f::UnitY()));
    const Eigen::Affine3f move = Eigen::Translation3f(1, 2, 3) * (q * q).slerp(0.3F, q.conjugate());
    Eigen::Quaterniond d = q.cast<double>();
    return (move.inverse() * Eigen::Vector3f(1, x, 2)).sum() + (d * d).w();
  });
  check("solvers", [](float x) {
    const auto a = matrix_for<double, 6>(x);
    const Eigen::Matrix<double, 6, 6> s = a * a.transpose();
    const Eigen::Matrix<double, 6, 1> b = a.col(1) + a.col(2);
    return a.partialPivLu().solve(b).sum() + s.llt().solve(b).sum() + s.ldlt().solve(b).sum() +
           a.inverse().sum();
  });
  check("qr", [](float x) {
    const auto a = matrix_for<float, 4>(x);
    Eigen::Vector4f b(1, 2, 3, 4);
    return a.householderQr().solve(b).sum() + a.colPivHouseholderQr().solve(b).sum() +
           a.fullPivLu().solve(b).sum();
  });
  check("eigenvalues", [](float x) {
    const Eigen::Matrix3f a = matrix_for<float, 3>(x);
    return Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f>(a * a.transpose()).eigenvalues()(0) +
           a.jacobiSvd(Eigen::ComputeFullU).singularValues()(0);
  });
  check("large", [](float x) {
    const auto a = matrix_for<float, 12>(x);
    return (a * a).eval().sum();
  });
  check("complex", [](float x) {
    Eigen::Matrix2cf a = matrix_for<float, 2>(x).cast<std::complex<float>>() * std::complex<float>(1, x);
    return (a * a.adjoint()).inverse().norm();
  });
#ifdef GLM_TOO
  check("glm", [](float x) {
    const glm::mat4 view = glm::perspective(1.0F, 1.5F, 0.1F, 9.0F) *
                           glm::lookAt(glm::vec3(1, 2, x + 3), glm::vec3(0), glm::vec3(0, 1, 0));
    const glm::quat turn = glm::slerp(glm::angleAxis(x, glm::vec3(0, 0, 1)), glm::quat(1, 0, 0, 0), 0.3F);
    const glm::vec4 v =
        glm::inverse(glm::rotate(view, x, glm::vec3(1, 0, 0))) * glm::vec4(turn * glm::vec3(1, 2, 3), 1);
    return glm::length(glm::clamp(glm::sin(v) + glm::sqrt(glm::abs(v)), 0.0F, 2.0F)) +
           glm::perlin(glm::vec2(x, 0.3F)) + glm::unpackHalf1x16(glm::packHalf1x16(x));
  });
#endif
}
