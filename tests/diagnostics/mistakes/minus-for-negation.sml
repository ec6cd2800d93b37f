fun indexOf target items =
  let
    fun go (_, []) = -1
      | go (i, x :: rest) = if x = target then i else go (i + 1, rest)
  in
    go (0, items)
  end

val () = print (Int.toString (indexOf 3 [1, 2, 3]) ^ "\n")
