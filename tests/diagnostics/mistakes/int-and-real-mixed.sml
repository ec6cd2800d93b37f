fun mean (values : real list) =
  let
    val total = foldl op+ 0.0 values
    val count = length values
  in
    total / count
  end

val () = print (Real.toString (mean [1.0, 2.0]) ^ "\n")
