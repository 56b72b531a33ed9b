// A canvas that shows a rectangle of the target, and can be zoomed and dragged.
/* global element */
/* exported zoomingCanvas */
"use strict";

// `camera` lasts from view to view. `paint` gets a context in the target's pixels, and the size of
// a pixel on the screen. `point` and `click` get a pixel, or null outside the target.
function zoomingCanvas({width, height, margin, camera, paint, point, click}) {
    const canvas = element("canvas", {});
    const frame = element("div.stage", {}, canvas);
    if (camera.width !== width || camera.height !== height) {
        Object.assign(camera, {width, height, zoom: 1, x: width / 2, y: height / 2});
    }
    const scale = () => camera.zoom * margin *
        Math.min(frame.clientWidth / width, frame.clientHeight / height);
    const offsetOf = event => {
        const box = canvas.getBoundingClientRect();
        return [event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2];
    };
    const pixelOf = event => {
        const [right, down] = offsetOf(event);
        const x = Math.floor(camera.x + right / scale());
        const y = Math.floor(camera.y + down / scale());
        return x >= 0 && y >= 0 && x < width && y < height ? {x, y} : null;
    };
    frame.repaint = () => {
        const density = window.devicePixelRatio;
        canvas.width = frame.clientWidth * density;
        canvas.height = frame.clientHeight * density;
        const context = canvas.getContext("2d");
        context.translate(canvas.width / 2, canvas.height / 2);
        context.scale(scale() * density, scale() * density);
        context.translate(-camera.x, -camera.y);
        context.imageSmoothingEnabled = scale() * density < 1;
        paint(context, scale());
    };
    frame.fit = () => {
        Object.assign(camera, {zoom: 1, x: width / 2, y: height / 2});
        frame.repaint();
    };
    canvas.onwheel = event => {
        event.preventDefault();
        const [right, down] = offsetOf(event);
        const before = scale();
        const factor = Math.min(2 ** (-Math.sign(event.deltaY) / 3), Math.max(1, 160 / before));
        camera.zoom = Math.max(1 / 64, camera.zoom * factor);
        camera.x += right / before - right / scale();
        camera.y += down / before - down / scale();
        frame.repaint();
    };
    let dragged = 0;
    canvas.onpointerdown = () => (dragged = 0);
    canvas.onpointermove = event => {
        if (event.buttons & 1) {
            dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
            camera.x -= event.movementX / scale();
            camera.y -= event.movementY / scale();
            frame.repaint();
        } else if (point) {
            point(pixelOf(event));
        }
    };
    canvas.onpointerleave = () => point && point(null);
    canvas.onclick = event => dragged < 4 && click && click(pixelOf(event));
    new ResizeObserver(() => frame.clientWidth > 0 && frame.repaint()).observe(frame);
    return frame;
}
