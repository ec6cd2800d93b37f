structure A =
struct
  fun f x =
    if x then 1 else 2
  end
  fun g x = f x
end

val y = A.g true
