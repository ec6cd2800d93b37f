functor Largest (Key : sig type t val compare : t * t -> order end) =
struct
  fun pick (a, b) = if Key.compare (a, b) = LESS then b else a
end

structure ByLength = Largest (struct
  type t = string
  fun compare (a, b) = size a < size b
end)

val () = print (ByLength.pick ("ab", "abc") ^ "\n")
