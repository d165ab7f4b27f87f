// Shrinks a photo on the device. Redrawing it also drops where and when it was taken.

const LONGEST_SIDE = 512;

/** A JPEG, in base64. */
export async function shrunkPhoto(file) {
  const photo = await createImageBitmap(file).catch(() => Promise.reject(new Error("that file is not a photo")));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(photo.width, photo.height));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.ceil(photo.width * scale), Math.ceil(photo.height * scale)];
  canvas.getContext("2d").drawImage(photo, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.85).split(",")[1];
}
