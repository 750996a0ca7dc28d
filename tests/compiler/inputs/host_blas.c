#include <mkl.h>
#include <stdio.h>

int main(int count, char **words) {
  const double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8};
  const MKL_Complex8 x[] = {{1, 2}, {3, -4}};
  double c[] = {1, 1, 1, 1};
  MKL_Complex8 dot;
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, 2, 2, 2, 1, a, 2, b, 2, 10, c, 2);
  cblas_cdotc_sub(2, x, 1, x, 1, &dot);
  printf("%g %g %g %g, %g, %d\n", c[0], c[1], c[2], c[3], dot.real, (int)cblas_idamax(4, a, 1));
  if (count > 1) cblas_dscal((MKL_INT)atoll(words[1]), 2, c, 1);
  return 0;
}
